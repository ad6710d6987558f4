"""Each client call, MCP tool and command, against the raw HTTP calls that do the same: python -m benchmarks.interfaces

One real server. Every interface makes the same journey, in turn, and each figure is a median. Raw is the standard
library's http.client on a kept connection; for commands, it is a new Python process that makes the same calls.
"""

import argparse
import asyncio
import http.client
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from importlib import import_module
from typing import Any

import django
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from sessiondesk import AsyncDesk, Desk

Step = Callable[[str], AbstractContextManager[None]]
Approve = Callable[[str], object]

LOGIN: dict[str, Any] = {"site": "https://shop.example", "identity": "work", "site_tenant": "a", "may": ["place_order"]}
READ: dict[str, Any] = {"kind": "view_page", "url": "https://shop.example/"}
WRITE: dict[str, Any] = {"kind": "place_order", "url": "https://shop.example/checkout", "object": "cart"}
BARE = """
import http.client, json, os, sys
desk = http.client.HTTPConnection(os.environ["SESSIONDESK_URL"][7:])
def call(path, body=None):
    headers = {"Authorization": "Bearer " + os.environ["SESSIONDESK_KEY"], "Content-Type": "application/json"}
    desk.request("GET" if body is None else "POST", "/api/v1" + path, json.dumps(body).encode(), headers)
    reply = desk.getresponse()
    assert reply.status < 300
    return json.load(reply)
"""
BARE_RUN = """
task = call("/tasks", {"title": "Look"})["id"]
session = call(f"/tasks/{task}/leases", {"site": "shop.example", "identity": "work"})["session"]["id"]
os.system("true")
call(f"/tasks/{task}/finish", {"outcome": "succeeded"}), call(f"/sessions/{session}")
"""


class Timings:
    def __init__(self) -> None:
        self.seconds: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    @contextmanager
    def step(self, interface: str, name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.seconds[name][interface].append(time.perf_counter() - began)

    def show(self, *interfaces: str) -> None:
        print(f"\n{'':<16}{'raw, ms':>9}" + "".join(f"{name:>10}" for name in interfaces))
        for name, runs in self.seconds.items():
            raw = statistics.median(runs["raw"])
            ratios = (f"{statistics.median(runs[each]) / raw:.2f}x" if runs[each] else "-" for each in interfaces)
            print(f"{name:<16}{raw * 1000:>9.2f}" + "".join(f"{ratio:>10}" for ratio in ratios))


def call(connection: http.client.HTTPConnection, token: str, path: str, body: object = None, method: str = "") -> Any:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    content = None if body is None else json.dumps(body).encode()
    connection.request(method or ("POST" if content else "GET"), f"/api/v1{path}", content, headers)
    reply = connection.getresponse()
    data = json.loads(reply.read() or "{}")
    assert reply.status < 300, data
    return data


def over_http(send: Callable[..., Any], key: str, step: Step, approve: Approve) -> None:
    agent = partial(send, key)
    with step("start task"):
        task = f"/tasks/{agent('/tasks', {'title': 'Order'})['id']}"
    with step("open session"):
        opened = agent(f"{task}/leases", LOGIN)
    lease, session = partial(send, opened["token"]), f"/sessions/{opened['session']['id']}"
    with step("whoami"):
        lease("/whoami")
    with step("read"):
        lease("/actions", READ | {"context": lease("/whoami")["context"]})
    with step("ask"):
        body = WRITE | {"site_tenant": "a", "context": lease("/whoami")["context"]}
        action = lease("/actions", body)["id"]
    approve(action)
    with step("wait and start"):
        lease(f"/actions/{action}?wait=25")
        lease(f"/actions/{action}/start", body)
    with step("result"):
        lease(f"/actions/{action}/result", {"outcome": "succeeded"})
    with step("100 steps"):
        lease("/steps", {"steps": [READ | {"window": "1"}] * 100})
    with step("write note"):
        note = lease("/notes", {"text": "paper"})["id"]
    with step("search notes"):
        lease("/notes?query=paper")
    with step("delete note"):
        lease(f"/notes/{note}", method="DELETE")
    with step("switch"):
        lease("/site-tenant", {"site_tenant": "b"})
    with step("classify"):
        agent("/classify", {"method": "POST", "url": WRITE["url"]})
    with step("list"):
        agent("/sessions")
    with step("checkpoint"):
        agent(f"{task}/checkpoint", {"state": {"step": 1}})
    with step("resume"):
        agent(f"{task}/resume", {})
    with step("end session"):
        agent(f"{session}/revoke", {})
        agent(f"{session}/proof", {"verdict": "unverifiable"})
    with step("finish task"):
        agent(f"{task}/finish", {"outcome": "succeeded"})


def with_client(desk: Any, run: Callable[[Any], Any], step: Step, approve: Approve) -> None:
    """`run` awaits an async client's call, and passes a blocking client's result through."""
    with step("start task"):
        task = run(desk.task("Order").open())
    with step("open session"):
        lease = run(task.lease(**LOGIN))
    with step("whoami"):
        run(lease.whoami())
    with step("read"):
        run(lease.action(**READ).start())
    with step("ask"):
        run((action := lease.action(**WRITE)).ask())
    approve(action.id)
    with step("wait and start"):
        run(action.start())
    with step("result"):
        run(action.report("succeeded"))
    with step("100 steps"):
        run(lease.record([READ | {"window": "1"}] * 100))
    with step("write note"):
        note = run(lease.notes.write("paper"))
    with step("search notes"):
        run(lease.notes.search("paper"))
    with step("delete note"):
        run(lease.notes.delete(note))
    with step("switch"):
        run(lease.switched_to("b"))
    with step("classify"):
        run(desk.classify("POST", WRITE["url"]))
    with step("list"):
        run(desk.sessions())
    with step("checkpoint"):
        run(task.checkpoint(state={"step": 1}))
    with step("resume"):
        run(task.resume())
    with step("end session"):
        run(lease.end())
    with step("finish task"):
        run(task.finish())


def over_mcp(call_tool: Callable[..., Any], step: Step, approve: Approve) -> None:
    def tool(row: str, name: str, **arguments: Any) -> Any:
        with step(row):
            result = call_tool(name, arguments)
        assert not result.is_error, result
        return result.structured_content

    task = tool("start task", "start_task", title="Order")["task_id"]
    lease = tool("open session", "open_session", task_id=task, **LOGIN)["lease_id"]
    tool("whoami", "whoami", lease_id=lease)
    tool("read", "request_action", lease_id=lease, **READ)
    approve(action := tool("ask", "request_action", lease_id=lease, **WRITE)["action_id"])
    tool("wait and start", "wait_for_action", action_id=action)
    tool("result", "report_result", action_id=action, outcome="succeeded")
    note = tool("write note", "write_note", lease_id=lease, text="paper")["note_id"]
    tool("search notes", "search_notes", lease_id=lease, query="paper")
    tool("delete note", "delete_note", lease_id=lease, note_id=note)
    tool("switch", "switch_site_tenant", lease_id=lease, site_tenant="b")
    tool("list", "list_sessions")
    tool("checkpoint", "save_checkpoint", task_id=task, state={"step": 1})
    tool("resume", "resume_task", task_id=task)
    tool("end session", "end_session", lease_id=lease)
    tool("finish task", "finish_task", task_id=task, outcome="succeeded")


def time_calls(server: Any, key: str, env: dict[str, str], approve: Approve, rounds: int) -> None:
    timings, connection = Timings(), http.client.HTTPConnection("127.0.0.1", server.port)
    client = Client(StdioServerParameters(command=server.command, args=["mcp"], env=env))
    with asyncio.Runner() as loop, start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        journeys: dict[str, Callable[[Step, Approve], None]] = {
            "raw": partial(over_http, partial(call, connection), key),
            "Desk": partial(with_client, Desk(server.url, key), lambda result: result),
            "AsyncDesk": partial(with_client, AsyncDesk(server.url, key), loop.get_loop().run_until_complete),
            "MCP": partial(over_mcp, partial(portal.call, client.call_tool)),
        }
        for _ in range(rounds):
            for interface, journey in journeys.items():
                journey(partial(timings.step, interface), approve)
    timings.show("Desk", "AsyncDesk", "MCP")


def time_commands(server: Any, key: str, env: dict[str, str], rounds: int) -> None:
    timings, session = Timings(), Desk(server.url, key).sessions(state="ended", limit=1)[0].id
    login = ["--site=shop.example", "--identity=work", "--task=Look", "--reported"]
    commands = {
        "sessions": (["sessions"], 'print(call("/sessions"))'),
        "revoke": (["revoke", session], f'call("/sessions/{session}/revoke", {{}})'),
        "run": (["run", *login, "--", "true"], BARE_RUN),
        "mcp, start-up": (["mcp"], "import mcp.server.mcpserver"),
        "--help": (["--help"], ""),
    }
    for _ in range(rounds):
        for name, (arguments, bare) in commands.items():
            for interface, argv in (
                ("raw", [sys.executable, "-c", BARE + bare]),
                ("command", [server.command, *arguments]),
            ):
                with timings.step(interface, name):
                    subprocess.run(argv, env=env, input=b"", capture_output=True, check=True)
    timings.show("command")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40)
    rounds = parser.parse_args().rounds
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # The tests' helpers import models.
    django.setup()
    with tempfile.TemporaryDirectory() as folder, import_module("tests.support.server").serving(folder) as server:
        key = server.bootstrap()
        env = {"PATH": os.environ["PATH"], "SESSIONDESK_URL": server.url, "SESSIONDESK_KEY": key}
        time_calls(server, key, env, import_module("tests.support.person").WebPerson(server.url).approve, rounds)
        time_commands(server, key, env, max(rounds // 4, 3))


if __name__ == "__main__":
    main()
