"""Unloads the agents' pages while the person has control, and loads them again afterwards.

Pausing a page would not do. What an agent has left running in it shares storage and channels with every page of the
site, and a script in an isolated world runs on when scripts are switched off.
"""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import quote

from sessiondesk.host.cdp import CdpError
from sessiondesk.host.login import NO_LEASE
from sessiondesk.host.scope import SHARED_TARGETS
from sessiondesk.host.takeover.places import Place, until
from sessiondesk.host.windows import Window

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession

TAKEN_OVER = "The person has taken control of this browser. Wait until they hand it back."
# It has no origin, so a script that an agent runs in every new document finds nothing of the site's here.
CURTAIN = "data:text/html," + quote(f"<title>Taken over</title><p>{TAKEN_OVER}</p>")
UNLOAD_SECONDS = 3


class Curtain:
    def __init__(self, session: "HostedSession") -> None:
        self._browser = session.browser
        self._behind: dict[Window, Place] = {}

    async def draw(self) -> None:
        self._browser.socket_relay.drop_all()
        await asyncio.gather(*(self._unload(each) for each in self._browser.windows if each.lease != NO_LEASE))
        with suppress(CdpError):
            await self._stop_workers()

    async def lift(self, moved: dict[Window, Place]) -> None:
        """Each window returns to where it was, or to where the person has got to in its place."""
        behind, self._behind, cdp = self._behind, {}, self._browser.cdp
        for window in behind:
            cdp.post("Network.setBypassServiceWorker", {"bypass": False}, window.session)
            cdp.post("Network.disable", session=window.session)
        await asyncio.gather(*(moved.get(window, place).open_in(cdp, window) for window, place in behind.items()))

    def navigated(self, window: Window) -> None:
        if window in self._behind and window.url != CURTAIN:
            self._close(window.id)

    async def _unload(self, window: Window) -> None:
        cdp, url = self._browser.cdp, window.url if window.address else "about:blank"
        # A service worker could bring the site's page back with no request for the host to stop.
        cdp.post("Network.enable", session=window.session)
        cdp.post("Network.setBypassServiceWorker", {"bypass": True}, window.session)
        cdp.post("Page.navigate", {"url": CURTAIN}, window.session)
        if await until(lambda: window.url == CURTAIN, UNLOAD_SECONDS):
            self._behind[window] = Place(url)
        else:
            self._close(window.id)
            await until(lambda: window not in self._browser.windows, UNLOAD_SECONDS)

    async def _stop_workers(self) -> None:
        kinds = {"filter": [{"type": kind} for kind in SHARED_TARGETS]}
        for worker in (await self._browser.cdp.send("Target.getTargets", kinds))["targetInfos"]:
            self._close(worker["targetId"])

    def _close(self, target: str) -> None:
        self._browser.cdp.post("Target.closeTarget", {"targetId": target})
