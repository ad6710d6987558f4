"""Records what a lease's windows do, without the agent's help."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING

from sessiondesk.evidence import SCREEN_SCRIPT, batches, capture
from sessiondesk.host.cdp import CdpError, Json
from sessiondesk.host.requests import Paused
from sessiondesk.host.windows import Window

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession

GATHER_SECONDS = 0.5
MOST_WAITING = 500
GESTURES = {"click": "click", "submit": "submit", "change": "fill"}


class Steps:
    def __init__(self, session: "HostedSession") -> None:
        self._session = session
        self._waiting: defaultdict[str, list[Json]] = defaultdict(list)
        self._arrivals: dict[Window, Json] = {}  # Each window's latest navigation, which still lacks its screen.

    def navigated(self, window: Window) -> None:
        self._arrivals[window] = self._add(window, kind="navigate")

    def gestured(self, window: Window, gesture: Json) -> None:
        if kind := GESTURES.get(gesture["event"]):
            self._add(window, kind=kind, element=gesture["element"])

    def requested(self, request: Paused, *, result: str, status: int | None = None) -> None:
        url, element = request.address.url, request.gesture.get("element")
        status = status if status and status < 600 else None
        self._add(request.window, kind="request", url=url, element=element, result=result, status=status)

    async def flush(self) -> None:
        waiting, arrivals, self._waiting, self._arrivals = self._waiting, self._arrivals, defaultdict(list), {}
        await asyncio.gather(*(self._add_screen(window, step) for window, step in arrivals.items() if step))
        for lease, steps in waiting.items():
            for batch in batches(steps):
                await self._session.desk.tell(f"/leases/{lease}/steps", steps=batch)

    def _add(self, window: Window | None, **facts: object) -> Json:
        if not (window and window.address and window.lease and window.lease in self._session.spec.leases):
            return {}
        if not self._waiting:
            self._session.tasks.start(self._flush_soon())
        [step] = capture([{"window": window.id, "url": window.address.url} | facts])
        if len(self._waiting[window.lease]) < MOST_WAITING:
            self._waiting[window.lease].append(step)
        return step

    async def _flush_soon(self) -> None:
        await asyncio.sleep(GATHER_SECONDS)
        await self.flush()

    async def _add_screen(self, window: Window, step: Json) -> None:
        """Taken a moment after the load, so that it holds nothing up."""
        if window.world is not None:
            params = {"expression": SCREEN_SCRIPT, "contextId": window.world, "returnByValue": True}
            with suppress(CdpError):
                reply = await self._session.browser.cdp.send("Runtime.evaluate", params, window.session, limit=1)
                step["screen"] = reply["result"].get("value")
