"""Who has the browser. The person never works in a page that an agent has touched, nor an agent in one of theirs."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from sessiondesk.host.cdp import CdpError, Json
from sessiondesk.host.desk import DeskError
from sessiondesk.host.login import NO_LEASE
from sessiondesk.host.takeover.curtain import Curtain
from sessiondesk.host.takeover.places import Place, until
from sessiondesk.host.takeover.stage import PERSON, Stage
from sessiondesk.host.takeover.traces import sweep
from sessiondesk.host.windows import Window
from sessiondesk.host.work import TakeOverSpec

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession

WRITE_SECONDS = 5


class Control:
    def __init__(self, session: "HostedSession") -> None:
        self.taken = False  # From before the person's first window opens until their last has gone.
        self._session = session
        self._changing = asyncio.Lock()
        self._followed: TakeOverSpec | None = None
        self.stage: Stage | None = None
        self._curtain = Curtain(session)

    def follow(self) -> None:
        if self._followed != self._session.spec.take_over:
            self._followed = self._session.spec.take_over
            self._session.tasks.start(self._change(self._followed))

    def stage_of(self, take_over: str) -> Stage | None:
        """The person's windows, for as long as that take-over lasts."""
        return self.stage if self.stage and self.stage.take_over == take_over else None

    def attached(self, window: Window, target_session: str) -> None:
        """A page or frame is about to run its first script."""
        if self.stage and window.lease == PERSON:
            self.stage.prepare(window, target_session)
        elif self.taken and target_session == window.session:
            self._session.tasks.start(self._close_if_stray(window))

    def navigated(self, window: Window) -> None:
        if self.stage and window.lease == PERSON:
            self.stage.navigated(window)
        self._curtain.navigated(window)

    def asked(self, window: Window, dialog: Json | None) -> None:
        """A page has opened a dialog, or closed it. An agent's page cannot hold the curtain up with one."""
        window.dialog = dialog
        if dialog and self.taken and window.lease != PERSON:
            answer = {"accept": dialog["type"] == "beforeunload"}
            self._session.browser.cdp.post("Page.handleJavaScriptDialog", answer, window.session)

    async def _change(self, wanted: TakeOverSpec | None) -> None:
        async with self._changing:
            if self.stage and (wanted is None or wanted.ended or wanted.id != self.stage.take_over):
                await self._give_back(self.stage)
            if wanted and not wanted.ended and not self.taken:
                await self._take(wanted)
        if wanted and wanted.ended:
            await self._confirm(wanted)

    async def _take(self, wanted: TakeOverSpec) -> None:
        session, windows = self._session, self._session.browser.windows
        # An agent that connects only afterwards should also start where the person has got to.
        if wanted.lease and wanted.lease in session.spec.leases and not windows.of_lease(wanted.lease):
            window = await windows.open(wanted.lease)
            await until(lambda: window.session, 5)
        self._set(taken=True)
        session.login.attempted = True
        await until(lambda: not session.writes.under_way, WRITE_SECONDS)  # Or an approved write would lose its result.
        source = self._window_for(wanted)
        start = await Place.of(session.browser.cdp, source) if source else None
        await self._curtain.draw()
        self.stage = Stage(session, wanted.id, source, start)

    async def _give_back(self, stage: Stage) -> None:
        self.stage = None
        reached = await sweep(self._session, stage)
        self._set(taken=False)  # First, since an agent's own interception has to answer for its pages to load.
        await self._curtain.lift({stage.source: reached} if stage.source and reached else {})
        with suppress(CdpError):
            await self._session.login.read_tenant()

    async def _confirm(self, ended: TakeOverSpec) -> None:
        session = self._session
        while self._followed == ended and not session.browser.cdp.exited.is_set():
            with suppress(DeskError):
                await session.desk.post(f"/sessions/{session.spec.id}/handed-back", take_over=ended.id)
                return
            await asyncio.sleep(1)

    def _set(self, *, taken: bool) -> None:
        self.taken = self._session.browser.windows.taken_over = taken
        self._session.admit_agents()

    def _window_for(self, wanted: TakeOverSpec) -> Window | None:
        """The one that the person chose, or else the asking lease's newest that shows a page."""
        newest_first = [each for each in self._session.browser.windows if each.lease in self._session.spec.leases][::-1]
        return max(
            newest_first,
            key=lambda each: (each.id == wanted.window, each.lease == wanted.lease, each.address is not None),
            default=None,
        )

    async def _close_if_stray(self, window: Window) -> None:
        browser = self._session.browser
        if await browser.windows.owner(window) not in (PERSON, NO_LEASE):
            browser.cdp.post("Target.closeTarget", {"targetId": window.id})
