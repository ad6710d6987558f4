"""Agents that keep placing orders while the desk is broken around them, and a record of what it acknowledged."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from uuid import uuid4

import httpx

from tests.support.desk import SHOP
from tests.support.person import WebPerson
from tests.support.tools import eventually

AGENTS = 3


@dataclass
class Order:
    task: str
    session: str
    token: str
    action: str
    body: dict
    starts: int
    revoked: bool


class Load:
    """Each call goes to the next web process, and is sent again until one of them answers it."""

    def __init__(self, *servers):
        self.urls, self.key = [server.url for server in servers], servers[0].bootstrap()
        self.people = [WebPerson(url) for url in self.urls]
        self.http, self.orders, self.failures = httpx.Client(timeout=60), [], 0
        self._turn, self._stop = 0, threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(AGENTS)
        self._agents = [self._pool.submit(self._work) for _ in range(AGENTS)]
        return self

    def __exit__(self, *error):
        self._stop.set()
        for agent in self._agents:
            agent.result()
        self._pool.shutdown()

    def goes_on(self):
        wanted = len(self.orders) + AGENTS + 1
        eventually(lambda: len(self.orders) >= wanted or [each.result() for each in self._agents if each.done()])

    def stumbles(self):
        before = self.failures
        eventually(lambda: self.failures > before)

    def call(self, token, path, body=None):
        method, headers = "GET" if body is None else "POST", {"Authorization": f"Bearer {token}"}
        headers["Idempotency-Key"] = uuid4().hex
        return self._until_answered(
            lambda turn: self.http.request(method, f"{self.urls[turn]}/api/v1{path}", json=body, headers=headers)
        )

    def lease(self, **more):
        task = self.call(self.key, "/tasks", {"title": "Order paper"}).json()["id"]
        asked = {"site": SHOP, "identity": "work", "may": ["place_order"], **more}
        lease = self.call(self.key, f"/tasks/{task}/leases", asked).json()
        if lease["token"] is None:  # The first reply was lost, and a replay holds no token.
            [lease] = self.call(self.key, f"/tasks/{task}/resume", {}).json()["leases"]
        return task, lease["session"]["id"], lease["token"]

    def _work(self):
        while not self._stop.is_set():
            self.orders.append(self._order())

    def _order(self):
        task, session, token = self.lease()
        context = self.call(token, "/whoami").json()["context"]
        body = {"kind": "place_order", "url": SHOP, "object": f"cart {task}", "context": context}
        action = self.call(token, "/actions", body).raise_for_status().json()["id"]
        self._until_answered(lambda turn: self.people[turn].submit(f"/approvals/{action}/", decision="approve"))
        starts = sum(self.call(token, f"/actions/{action}/start", body).is_success for _ in range(2))
        self.call(token, f"/actions/{action}/result", {"outcome": "succeeded"}).raise_for_status()
        if revoked := len(self.orders) % 2 == 0:
            self.call(self.key, f"/sessions/{session}/revoke", {}).raise_for_status()
        return Order(task, session, token, action, body, starts, revoked)

    def _until_answered(self, send):
        deadline = time.monotonic() + 240
        while time.monotonic() < deadline:
            self._turn += 1
            try:
                reply = send(self._turn % len(self.urls))
                return reply.raise_for_status() if reply.is_server_error else reply
            except httpx.HTTPStatusError as error:
                assert error.response.status_code == 503, error.response.text
            except httpx.TransportError:
                pass
            self.failures += 1
            time.sleep(0.1)
        raise AssertionError("The desk never came back.")
