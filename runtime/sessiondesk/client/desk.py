"""The way in: a connection to one desk with one key."""

from __future__ import annotations

import weakref
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal, Unpack

import httpx

from sessiondesk.client import settings
from sessiondesk.client.action import Action
from sessiondesk.client.drivers import Async, Sync
from sessiondesk.client.operations import Block, D, operation
from sessiondesk.client.records import Decision, Facts, Record, Session
from sessiondesk.client.task import LookUp, Task
from sessiondesk.client.wire import Wire, segment

# Each waiting action holds a connection, so a cap would let waiters starve the heartbeat.
LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=20, keepalive_expiry=4)


class BaseDesk(Block[D]):
    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout: float = 15,
        retries: int = 3,
        heartbeat: float = 30,
        transport: httpx.BaseTransport | httpx.AsyncBaseTransport | None = None,
    ) -> None:
        """`url` and `key` default to SESSIONDESK_URL and SESSIONDESK_KEY. Times are in seconds."""
        root, token = settings.api_root(url), settings.api_key(key)
        driver = self._driver(transport=transport, verify=settings.tls(root), limits=LIMITS)
        super().__init__(Wire(driver, root, token, timeout, retries))
        self._heartbeat = heartbeat

    def _driver(self, **options: Any) -> Sync | Async:
        raise NotImplementedError

    def task(
        self, title: str, *, instruction: str | None = None, person: str | None = None, traceparent: str | None = None
    ) -> Task[D]:
        """A new task. People see `title`; `instruction` is kept as a fingerprint. Service agents name a `person`."""

        async def create(task: Task[D]) -> None:
            body = {"title": title, "instruction": instruction, "person": person}
            task._identify(await task._wire.post("/tasks", body))

        return Task(replace(self._wire, traceparent=traceparent), self._heartbeat, create)

    def resume(self, task_id: str, *, look_up: LookUp | None = None) -> Task[D]:
        """An interrupted task, with its checkpoint and live leases. `look_up` settles what left without a result."""

        async def recover(task: Task[D]) -> None:
            await task._resume(task_id)
            if look_up:
                await Task.settle(task, look_up)

        return Task(self._wire, self._heartbeat, recover)

    @operation
    async def whoami(self) -> Record:
        """The key's `tenant`, `user`, `environment`, `agent` and `role`."""
        return Record(await self._wire.get("/whoami"))

    @operation
    async def sessions(
        self,
        *,
        state: Literal["live", "ended", "all"] = "live",
        site: str | None = None,
        person: str | None = None,
        limit: int | None = None,
    ) -> list[Session]:
        """The sessions that this key may see, newest first."""
        found = await self._wire.items("/sessions", limit, state=state, site=site, person=person)
        return [Session(item) for item in found]

    @operation
    async def session(self, session_id: str) -> Session:
        return Session(await self._wire.get(f"/sessions/{segment(session_id)}"))

    @operation
    async def revoke(self, session_id: str) -> Session:
        """End one session. Ending it twice is a success."""
        return Session(await self._wire.post(f"/sessions/{segment(session_id)}/revoke", repeat="freely"))

    @operation
    async def revoke_many(
        self,
        *,
        ids: Iterable[str] | None = None,
        site: str | None = None,
        person: str | None = None,
        agent: str | None = None,
        all: bool = False,
    ) -> int:
        """End every matching session, with a management key. Returns how many ended."""
        chosen = {"ids": None if ids is None else list(ids), "site": site, "person": person, "agent": agent}
        return int((await self._wire.post("/sessions/revoke", {**chosen, "all": all or None}))["ended"])

    @operation
    async def action(self, action_id: str) -> Action[D]:
        """An earlier action, to wait for or to report on. This works after its lease has ended."""
        return Action(self._wire, await self._wire.get(f"/actions/{segment(action_id)}"))

    @operation
    async def classify(self, method: str, url: str, **facts: Unpack[Facts]) -> Decision:
        """How the gate would treat a request. Nothing is recorded."""
        return Decision(await self._wire.post("/classify", {**facts, "method": method, "url": url}, repeat="freely"))

    @operation
    async def close(self) -> None:
        await self._wire.driver.close()

    async def _exit(self, error: BaseException | None) -> None:
        await BaseDesk.close(self)


class Desk(BaseDesk[Sync]):
    """The blocking client. Threads may share one."""

    def _driver(self, **options: Any) -> Sync:
        driver = Sync(httpx.Client(**options))
        weakref.finalize(driver, driver.http.close)  # `with Desk().task(...)` never closes the desk itself
        return driver


class AsyncDesk(BaseDesk[Async]):
    """The asyncio client: the same calls as `Desk`, with `await` and `async with`."""

    def _driver(self, **options: Any) -> Async:
        return Async(httpx.AsyncClient(**options))
