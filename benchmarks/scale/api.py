"""Every endpoint over plain HTTP: an agent's journey, and a browser host's."""

import http.client
import json
import re
import secrets
from collections.abc import Callable
from typing import Any

from benchmarks.desk import SITE, Desk
from benchmarks.scale.meter import Step

Approve = Callable[[str], object]

LOGIN: dict[str, Any] = {"site": SITE, "identity": "work", "site_tenant": "a", "may": ["place_order"]}
READ: dict[str, Any] = {"kind": "view_page", "url": f"{SITE}/"}
WRITE: dict[str, Any] = {"kind": "place_order", "url": f"{SITE}/checkout", "object": "cart"}
STEPS = {"steps": [READ | {"window": "1"}] * 100}
ID = re.compile(r"[0-9a-f-]{36}")


class Caller:
    """The standard library's client on a kept connection. Each call is timed under its method and path."""

    def __init__(self, desk: Desk, step: Step, token: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", desk.server.port)
        self.step, self.headers = step, {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def __call__(self, line: str, body: object = None, note: str = "") -> Any:
        method, path = line.split()
        content = None if body is None else json.dumps(body)
        with self.step(f"`{method} {ID.sub('{id}', path).partition('?')[0]}` {note}".strip()):
            self.connection.request(method, f"/api/v1{path}", content, self.headers)
            reply = self.connection.getresponse()
            data = json.loads(reply.read() or "{}")
        assert reply.status < 300, (line, data)
        return data


def as_an_agent(desk: Desk, step: Step, management_key: str) -> None:
    agent, script = Caller(desk, step, desk.key), Caller(desk, step, management_key)
    task = f"/tasks/{agent('POST /tasks', {'title': 'Order'})['id']}"
    opened = agent(f"POST {task}/leases", LOGIN)
    lease, session = Caller(desk, step, opened["token"]), f"/sessions/{opened['session']['id']}"
    write = WRITE | {"site_tenant": "a", "context": lease("GET /whoami")["context"]}
    lease("POST /actions", READ, "a read")
    desk.person.approve(action := lease("POST /actions", write, "a write")["id"])
    lease(f"GET /actions/{action}?wait=25")
    lease(f"POST /actions/{action}/start", write)
    lease(f"POST /actions/{action}/result", {"outcome": "succeeded"})
    lease(f"POST /actions/{lease('POST /actions', write, 'a write')['id']}/withdraw")
    lease("POST /steps", STEPS, "100 steps")
    note = lease("POST /notes", {"text": "paper"})["id"]
    for line in ("GET /notes?query=paper", f"DELETE /notes/{note}", "GET /recipe"):
        lease(line)
    lease("POST /site-tenant", {"site_tenant": "b"})
    agent("POST /classify", {"method": "POST", "url": WRITE["url"]})
    agent(f"POST {task}/checkpoint", {"state": {"step": 1}})
    for path in (task, f"{task}/steps", "/sessions", session, f"{session}/recipe"):
        agent(f"GET {path}")
    script("GET /sessions", note="the tenant's")
    script("GET /sessions?state=ended&site=site-3.example", note="the tenant's, ended on one site")
    for path in (f"{task}/heartbeat", f"{task}/resume", "/read-only-link", f"{session}/revoke"):
        agent(f"POST {path}", {})
    agent(f"POST {session}/proof", {"verdict": "unverifiable"})
    agent(f"POST {task}/leases", LOGIN | {"site": "other.example"})
    script("POST /sessions/revoke", {"site": "other.example"}, "by site")
    agent(f"POST {task}/finish", {"outcome": "succeeded"})


def as_a_host(desk: Desk, step: Step, host_key: str, address: str) -> None:
    """The desk's half alone. The `hosted` benchmark has the browser's."""
    host, boot = Caller(desk, step, host_key), {"boot": secrets.token_hex(16)}
    host("POST /host/hello", boot | {"url": address, "capacity": 1})
    task = desk.agent.post("/tasks", json={"title": "Order"}).json()["id"]
    opened = desk.agent.post(f"/tasks/{task}/leases", json=LOGIN | {"hosted": True}).json()
    session_id = opened["session"]["id"]
    lease, session = f"/host/leases/{opened['id']}", f"/host/sessions/{session_id}"
    host(f"GET /host/work?boot={boot['boot']}")
    report = {"id": session_id, "connected": [opened["id"]], "dropped_writes": 0, "closed_sockets": 0}
    host("POST /host/heartbeat", {"sessions": [report]})
    host(f"POST {session}/site-tenant", {"site_tenant": "a"})
    held = {"method": "POST", "url": WRITE["url"], "fingerprint": "one box", "site_tenant": "a"}
    desk.person.approve(action := host(f"POST {lease}/writes", held, "held")["action"]["id"])
    assert host(f"POST {lease}/writes", held, "released")["send"]
    host(f"POST {lease}/actions/{action}/result", {"outcome": "succeeded"})
    host(f"POST {lease}/steps", STEPS, "100 steps")
    host(f"POST {lease}/trespass", {})
    Caller(desk, step, opened["token"])("POST /sign-in-requests", {})
    host(f"POST {session}/handed-back", {"take_over": session_id})
    host(f"POST {session}/lost", {})
    host(f"POST {session}/proof", {"verdict": "unverifiable"})
    host("POST /host/goodbye", boot)
