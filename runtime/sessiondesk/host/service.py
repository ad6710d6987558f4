"""The host as a whole: it follows the desk's list of work, and says that it is alive."""

import asyncio
import logging
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from socket import socket as Socket

from sessiondesk.host.cdp import CdpError, Json
from sessiondesk.host.desk import Desk
from sessiondesk.host.door import Door
from sessiondesk.host.ending import Endings
from sessiondesk.host.guard import Guard
from sessiondesk.host.options import Options, as_http
from sessiondesk.host.session import HostedSession
from sessiondesk.host.tasks import Tasks
from sessiondesk.host.work import LeaseSpec, SessionSpec

BEAT_SECONDS = 10
NEWS_SECONDS = 3  # An agent can arrive with its address before the host has heard of the lease.
GOODBYE_SECONDS = 15

log = logging.getLogger(__name__)


class Host:
    def __init__(self, options: Options) -> None:
        self.sessions: dict[str, HostedSession] = {}
        self.stopping = asyncio.Event()
        self._options, self._desk = options, Desk(options.desk_url, options.key, options.boot)
        self._endings, self._tasks, self._news = Endings(self._desk), Tasks(), asyncio.Condition()

    async def run(self, listener: Socket) -> None:
        """Until told to stop. Raises `DeskError` if the desk will not have this host."""
        loop = asyncio.get_running_loop()
        # Name look-ups share these threads with proofs, which a slow site can hold for a minute.
        loop.set_default_executor(ThreadPoolExecutor(16 + 4 * max(self._options.capacity, 0)))
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, self.stopping.set)
        serving = asyncio.create_task(self._serve(listener))
        serving.add_done_callback(lambda _: self.stopping.set())
        await self.stopping.wait()
        serving.cancel()
        await self._say_goodbye()
        with suppress(asyncio.CancelledError):
            await serving

    async def lease_with(self, digest: str) -> tuple[HostedSession, LeaseSpec] | None:
        def find() -> tuple[HostedSession, LeaseSpec] | None:
            pairs = ((session, lease) for session in self.sessions.values() for lease in session.spec.leases.values())
            return next((pair for pair in pairs if pair[1].cdp_digest == digest), None)

        with suppress(TimeoutError):
            async with asyncio.timeout(NEWS_SECONDS), self._news:
                return await self._news.wait_for(find)
        return None

    async def _serve(self, listener: Socket) -> None:
        options = self._options
        hello = partial(self._desk.post, "/hello", boot=options.boot, url=options.url, capacity=options.capacity)
        terms = await self._desk.patiently(hello)
        self.ticket_key: str = terms["ticket_key"]
        own = f"http://localhost:{listener.getsockname()[1]}"
        self._guard = await Guard.protecting([options.desk_url, terms["public_url"], as_http(options.url), own])
        await Door(self).open(listener)
        log.info("Hosting up to %d browsers at %s for %s", options.capacity, options.url, options.desk_url)
        beating = asyncio.create_task(self._beat(terms["lost_after"]))
        try:
            await self._follow()
        finally:
            beating.cancel()

    async def _follow(self) -> None:
        work: Json = {"version": ""}
        while True:
            work = await self._desk.patiently(partial(self._desk.work, work["version"]))
            self._reconcile(work)
            async with self._news:
                self._news.notify_all()

    def _reconcile(self, work: Json) -> None:
        wanted = {each["id"]: SessionSpec.parse(each) for each in work["sessions"]}
        for key in self.sessions.keys() - wanted.keys():
            self._end(key)
        for key, spec in wanted.items():
            if key in self.sessions:
                self.sessions[key].update(spec)
            elif key in self._endings:  # A login is never quietly replaced by an empty browser.
                self._tasks.start(self._endings.report_lost(key))
            else:
                self.sessions[key] = HostedSession(spec, self._desk, self._guard)
                self._tasks.start(self._run(self.sessions[key]))
        for check in work["checks"]:
            self._tasks.start(self._endings.check(check["id"], check["checks"], answered=check["answered"]))

    async def _run(self, session: HostedSession) -> None:
        try:
            await session.start(self._options.chromium)
            await session.browser.cdp.exited.wait()
        except (CdpError, OSError) as error:
            log.error("Chromium (%s) did not start: %s", self._options.chromium[0], error)
        self._end(session.spec.id)

    def _end(self, key: str) -> None:
        if session := self.sessions.pop(key, None):
            self._endings.begin(session)
            self._tasks.start(self._endings.finish(session))

    async def _beat(self, lost_after: float) -> None:
        while True:
            await asyncio.sleep(min(BEAT_SECONDS, lost_after / 3))
            if time.monotonic() - self._desk.heard_at > lost_after:
                self._end_all()  # A revoke could not reach this host, so it ends its logins itself.
            self._endings.forget_old()
            await self._desk.tell("/heartbeat", sessions=[session.report() for session in self.sessions.values()])

    def _end_all(self) -> None:
        for key in list(self.sessions):
            self._end(key)

    async def _say_goodbye(self) -> None:
        for session in self.sessions.values():
            session.cut_off()
        await self._desk.tell("/goodbye", boot=self._options.boot)
        self._end_all()
        await self._tasks.finish(GOODBYE_SECONDS)
