"""A desk of its own for the check: the real `serve` on an empty folder, and its admin at the real pages."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
from django.core.management import CommandError

from dashboard.leaks.search import Place

EMAIL = "admin@example.com"
SESSIONDESK = [sys.executable, "-c", "import sys, sessiondesk.cli; sys.exit(sessiondesk.cli.main())"]
START_SECONDS = 120


@dataclass
class TrialDesk:
    url: str
    key: str
    password: str
    browser: httpx.Client

    def turn_raw_channel_on(self) -> None:
        """The harder case: the desk then keeps instructions, bodies and snapshots, and must encrypt them."""
        self.browser.get("/accounts/login/")
        self._submit("/accounts/login/", login=EMAIL, password=self.password)
        periods = {"retention_days": "90", "history_days": "730", "raw_days": "7"}
        self._submit("/settings/evidence/", context=self._context(), raw_channel="on", **periods)

    def exports(self, task_id: str) -> Iterator[Place]:
        query = {"context": self._context(), "state": "all"}
        paths = ["/audit/export.csv", "/audit/export.jsonl", "/all-sessions/export/", f"/tasks/{task_id}/export/"]
        for path in [*paths, f"/tasks/{task_id}/"]:
            yield path.replace(task_id, "ID"), [self.browser.get(path, params=query).raise_for_status().content]

    def _context(self) -> str:
        return str(self.browser.get("/api/v1/whoami").raise_for_status().json()["context"])

    def _submit(self, path: str, **fields: str) -> None:
        token = next(value for name, value in self.browser.cookies.items() if "csrf" in name)
        self.browser.post(path, data={"csrfmiddlewaretoken": token, **fields}).raise_for_status()


@contextmanager
def trial_desk(folder: Path) -> Iterator[TrialDesk]:
    password, port = secrets.token_urlsafe(), _free_port()
    env = {name: value for name, value in os.environ.items() if not name.startswith(("SESSIONDESK_", "DJANGO_"))}
    env |= {"SESSIONDESK_DATA_DIR": str(folder), "SESSIONDESK_PASSWORD": password}
    bootstrap = [*SESSIONDESK, "bootstrap", "--tenant", "trial", "--email", EMAIL, "--role", "admin"]
    key = json.loads(subprocess.run(bootstrap, env=env, check=True, stdout=subprocess.PIPE).stdout)["agent_key"]
    with (
        (folder / "serve.log").open("wb") as log,
        subprocess.Popen([*SESSIONDESK, "serve", "--port", str(port)], env=env, stdout=log, stderr=log) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", follow_redirects=True, timeout=60) as browser,
    ):
        try:
            _wait_for(server, browser, folder)
            yield TrialDesk(f"http://127.0.0.1:{port}", key, password, browser)
        finally:
            server.terminate()


def _wait_for(server: "subprocess.Popen[bytes]", browser: httpx.Client, folder: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if browser.get("/healthz").is_success:
                return
        time.sleep(0.1)
    raise CommandError(f"The trial desk did not start:\n{(folder / 'serve.log').read_text()}", returncode=2)


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
