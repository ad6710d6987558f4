"""The person's own windows. They belong to no lease, so no agent hears of them, and no step is recorded in them."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from sessiondesk.addresses import Address
from sessiondesk.host.takeover.places import Place, evaluate, until
from sessiondesk.host.windows import Window, web_address

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession

PERSON = "person"
# The browser's own list of options opens outside the page, where a picture of the page does not show it.
LISTS_IN_PAGE = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("select, ::picker(select) { appearance: base-select !important }");
  document.adoptedStyleSheets.push(sheet);
}"""
READ_SECRETS = "[...document.querySelectorAll('[type=password], [autocomplete=one-time-code]')].map(each => each.value)"
SHORTEST_SECRET = 6


class Stage:
    def __init__(self, session: "HostedSession", take_over: str, source: Window | None, start: Place | None) -> None:
        self.take_over, self.source = take_over, source
        self.width, self.height = 1280, 800
        self.stopped = ""  # Why the person's latest request was not sent.
        self.visited: set[Address] = set()
        self.secrets: set[str] = set()  # Only to find them in the site's storage, and forgotten with this object.
        self._session, self._cdp = session, session.browser.cdp
        self._opening = asyncio.Lock()
        # An agent could leave its window on a copy of the sign-in page.
        self.start = start if start and self.is_expected(web_address(start.url)) else Place(session.spec.site.origin)

    @property
    def windows(self) -> list[Window]:
        return self._session.browser.windows.of_lease(PERSON)

    def is_expected(self, address: Address | None) -> bool:
        site = self._session.spec.site
        return address is not None and (site.covers(address) or site.names_provider(address))

    async def open(self) -> None:
        """Unless the person has a window already."""
        async with self._opening:
            if not self.windows and self._session.control.stage is self:
                window, site = await self._session.browser.windows.open(PERSON), self._session.spec.site.origin
                await until(lambda: window.session, 5)
                self.prepare(window, window.session)
                for origin in {each.origin for each in (web_address(self.start.url), web_address(site)) if each}:
                    planted = {"origin": origin, "storageTypes": "service_workers,cache_storage"}
                    await self._cdp.send("Storage.clearDataForOrigin", planted, window.session)
                await self.start.open_in(self._cdp, window)

    async def close(self) -> None:
        """With the windows go their fields, their scripts' memory, their history and the forms that it could resend."""
        async with self._opening:
            self._session.browser.clear_away(PERSON)
            await until(lambda: not self.windows, 5)

    def prepare(self, window: Window, target_session: str) -> None:
        post = partial(self._cdp.post, session=target_session)
        # Every byte comes from the site: an agent may have written to any cache.
        post("Network.enable", {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0})
        post("Network.setBypassServiceWorker", {"bypass": True})
        post("Network.setCacheDisabled", {"cacheDisabled": True})
        post("Page.addScriptToEvaluateOnNewDocument", {"source": LISTS_IN_PAGE, "worldName": "sessiondesk-lists"})
        post("Page.setInterceptFileChooserDialog", {"enabled": True})
        if "HeadlessChrome" not in (agent := self._session.browser.user_agent):  # A site may tie the login to it.
            post("Emulation.setUserAgentOverride", {"userAgent": agent})
        if target_session == window.session:
            post("Emulation.setFocusEmulationEnabled", {"enabled": True})
            self._fit(window)

    def resize(self, width: int, height: int) -> None:
        """To the person's screen, so that on a phone the site lays itself out for one."""
        self.width, self.height = width, height
        for window in self.windows:
            self._fit(window)

    def navigated(self, window: Window) -> None:
        self.stopped = ""
        if window.address:
            self.visited.add(window.address)

    async def note_secrets(self, window: Window) -> None:
        values = await evaluate(self._cdp, window, READ_SECRETS) or []
        self.secrets |= {each for each in values if isinstance(each, str) and len(each) >= SHORTEST_SECRET}

    def _fit(self, window: Window) -> None:
        size = {"width": self.width, "height": self.height, "deviceScaleFactor": 1, "mobile": False}
        self._cdp.post("Emulation.setDeviceMetricsOverride", size, window.session)
