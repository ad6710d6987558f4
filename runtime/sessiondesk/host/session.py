"""One hosted session: its browser, the agents connected to it, and the parts that watch over both."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from websockets.asyncio.server import ServerConnection

from sessiondesk.host.agent import AgentConnection
from sessiondesk.host.badge import Badge
from sessiondesk.host.browser import Browser
from sessiondesk.host.cdp import ROOT, Json
from sessiondesk.host.desk import Desk
from sessiondesk.host.guard import Guard, Ip
from sessiondesk.host.intercept import Interceptor
from sessiondesk.host.login import Login
from sessiondesk.host.observer import Observer
from sessiondesk.host.providers import Providers
from sessiondesk.host.steps import Steps
from sessiondesk.host.takeover.control import Control
from sessiondesk.host.takeover.curtain import TAKEN_OVER
from sessiondesk.host.tasks import Tasks
from sessiondesk.host.waiting import Waiting
from sessiondesk.host.windows import Window
from sessiondesk.host.work import LeaseSpec, SessionSpec
from sessiondesk.host.writes import Writes

ENDED = "This lease has ended."
PAUSED = "The person has paused this agent."


class HostedSession:
    def __init__(self, spec: SessionSpec, desk: Desk, guard: Guard) -> None:
        self.spec, self.desk, self._guard = spec, desk, guard
        self.ready, self.started = asyncio.Event(), False  # Ready once starting has worked or failed.
        self.agents: dict[AgentConnection, str] = {}  # With the digest of the address by which each came.
        self.closed_sockets = 0
        self.tasks, self.browser = Tasks(), Browser(self.route, self._route_socket)
        self.login, self.badge, self.providers = Login(self), Badge(self), Providers(self)
        self.writes, self.waiting, self.steps = Writes(self), Waiting(self), Steps(self)
        self.control = Control(self)

    async def start(self, chromium: Sequence[str]) -> None:
        try:
            await self.browser.start(chromium)
            cdp, windows = self.browser.cdp, self.browser.windows
            self._interceptor = Interceptor(self)
            told = self._navigated, self.badge.show, self._gestured, self.control.attached, self.control.asked
            self._observer = Observer(cdp, windows, self.badge.text(), *told)
            cdp.listeners[ROOT] = self._browser_event
            await asyncio.gather(self._interceptor.start(), self._observer.start())
            self.started = True
            self.update(self.spec)
        finally:
            self.ready.set()

    def update(self, spec: SessionSpec) -> None:
        self.spec = spec
        if not self.started:
            return
        self.admit_agents()
        for lease in set(self.browser.windows.leases) - set(spec.leases):
            self.browser.clear_away(lease)
        self.browser.windows.leases = list(spec.leases)
        if not spec.websockets:
            self.browser.socket_relay.drop_all()
        self.waiting.follow()
        self.control.follow()

    def admit_agents(self) -> None:
        """Bring every connection into line with its lease."""
        for agent, digest in self.agents.items():
            lease = self.spec.leases.get(agent.lease)
            if lease is None or lease.cdp_digest != digest:
                agent.cut_off(ENDED)
            else:
                agent.blocked = TAKEN_OVER if self.control.taken else PAUSED if lease.paused else ""

    async def serve(self, socket: ServerConnection, lease: LeaseSpec) -> None:
        if not self.browser.windows.of_lease(lease.id) and not self.control.taken:
            await self.browser.windows.open(lease.id)
        agent = AgentConnection(socket, self.browser, lease.id, lambda: self._trespassed(lease.id))
        self.agents[agent] = lease.cdp_digest
        self.admit_agents()
        try:
            await agent.serve()
        finally:
            del self.agents[agent]

    def report(self) -> Json:
        """For the heartbeat. A connected agent is a sign of life from its task."""
        counts = {"dropped_writes": self.writes.dropped, "closed_sockets": self.closed_sockets}
        return {"id": self.spec.id, "connected": list({agent.lease for agent in self.agents})} | counts

    def cut_off(self) -> None:
        self.update(replace(self.spec, leases={}))

    async def close(self) -> None:
        await self.browser.destroy()
        await self.steps.flush()
        await self.tasks.finish(limit=2)

    def _browser_event(self, event: Json) -> None:
        match event["method"]:
            case "Fetch.requestPaused":
                self._interceptor.paused(event["params"])
            case "Target.attachedToTarget" if event["params"]["targetInfo"]["type"] == "page":
                self._observer.attached(event["params"])
            case "Target.detachedFromTarget":
                self._observer.detached(event["params"])
            case "Browser.downloadWillBegin" | "Browser.downloadProgress":
                self.browser.folders.download_event(event)

    def _navigated(self, window: Window) -> None:
        window.notices, window.site_tenant, window.settled = {}, None, True
        self.steps.navigated(window)
        self.control.navigated(window)
        if window.lease in self.spec.leases and window.address and self.spec.site.covers(window.address):
            window.settled = not self.login.has_tenants
            self.tasks.start(self.providers.back_on_site(window))
            self.tasks.start(self.login.read_tenant(window))

    def _gestured(self, window: Window, gesture: Json) -> None:
        window.note_gesture(gesture)
        self.steps.gestured(window, gesture)

    def _trespassed(self, lease: str) -> None:
        self.tasks.start(self.desk.tell(f"/leases/{lease}/trespass"))

    async def route(self, host: str, port: int) -> list[Ip]:
        return await self._guard.route(self.spec.site, host, port)

    async def _route_socket(self, host: str, port: int) -> list[Ip]:
        self.closed_sockets += not self.spec.websockets
        self.login.attempted |= self.spec.websockets
        return await self.route(host, port) if self.spec.websockets else []
