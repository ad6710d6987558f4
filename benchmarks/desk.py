"""A real `serve`, filled with sessions, and the person whose 50 are measured."""

import re
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import unescape
from pathlib import Path
from typing import Any

from tests.support.person import WebPerson
from tests.support.server import serving
from tests.support.services import PostgresServer

SITE = "https://shop.example"


class Desk:
    def __init__(self, server: Any) -> None:
        self.server, self.url = server, server.url
        self.key = server.bootstrap(role="admin")
        self.agent = server.api(self.key)
        self.person = WebPerson(server.url)
        self.tokens = [self.lease() for _ in range(50)]
        self.size = len(self.tokens)

    def lease(self) -> str:
        task = self.agent.post("/tasks", json={"title": "Reorder printer paper"}).json()["id"]
        body = {"site": SITE, "identity": "work", "may": ["place_order"]}
        return self.agent.post(f"/tasks/{task}/leases", json=body).json()["token"]

    def grow_to(self, sessions: int, *, history: bool = False) -> None:
        self.populate(sessions - self.size, *["--history"] * history)
        self.size = sessions

    def populate(self, sessions: int, *options: str) -> None:
        command = [sys.executable, "-m", "benchmarks.population", str(sessions), *options]
        subprocess.run(command, env=self.server.env, check=True)

    def management_key(self) -> str:
        page = self.person.submit("/agents/new/", name="Benchmark", kind="management").text
        return re.findall(r"sd_\w+_manage_[0-9a-f]{48}", unescape(page))[0]

    def browser_headers(self, *, polling: bool = False) -> dict[str, str]:
        headers = {"Cookie": "; ".join(f"{name}={value}" for name, value in self.person.http.cookies.items())}
        if polling:
            seen = dict(re.findall(r'data-(context|poll)="([^"]+)"', self.person.http.get("/").text))
            headers |= {"HX-Request": "true", "Desk-Context": seen["context"], "Desk-Poll": seen["poll"]}
        return headers

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.server.process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) / 1024


@contextmanager
def running_desk(folder: Path, **settings: object) -> Iterator[Desk]:
    with serving(folder, host_capacity=0, **settings) as server:
        yield Desk(server)


def add_database_option(parser: ArgumentParser) -> None:
    parser.add_argument("--database", choices=["sqlite", "postgresql"], help="default: both")


def databases(only: str | None) -> Iterator[tuple[str, Callable[[], str]]]:
    """Each kind's name, and a function that gives the URL of a new database of that kind."""
    if only != "postgresql":
        yield "SQLite", str
    if only != "sqlite":
        with PostgresServer() as postgres:
            yield "PostgreSQL", postgres.new_database
