"""The session's login as the site sees it: its credential, and the site tenant that it acts as."""

import asyncio
import time
from typing import TYPE_CHECKING

from sessiondesk import proof
from sessiondesk.host.cdp import CdpError
from sessiondesk.host.desk import DeskError
from sessiondesk.host.windows import Window

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession

# The host answers this itself, to have a page on the site's origin in which none of the site's code runs.
BLANK_PATH = "/.well-known/sessiondesk-blank"
NO_LEASE = "host"
READ_STORAGE = "Object.fromEntries(Object.entries(localStorage))"


class Login:
    def __init__(self, session: "HostedSession") -> None:
        self.tenant: str | None = None
        self.attempted = False  # Something has happened that could have been a sign-in.
        self._session = session
        self._reported: str | None = None
        self._reading = asyncio.Lock()
        self._asked_at = 0.0
        self._storage_page: Window | None = None

    @property
    def site(self) -> proof.Site:
        site = self._session.spec.site
        return proof.Site(site.origin, site.recipe, route=self._session.route)

    @property
    def has_tenants(self) -> bool:
        return "tenant" in self._session.spec.site.recipe

    async def credential(self) -> proof.Credential:
        browser, site = self._session.browser, self._session.spec.site
        cookies = await browser.cdp.send("Storage.getCookies", {"browserContextId": browser.context})
        storage = {site.origin: await self._local_storage()} if "bearer" in site.recipe else None
        return proof.Credential.from_cookies(cookies["cookies"], user_agent=browser.user_agent, storage=storage)

    def other_tenant(self, url: str, fields: object = ()) -> str | None:
        return proof.other_tenant(self._session.spec.site.recipe, self.tenant, url, fields) if self.tenant else None

    async def read_tenant(self, for_window: Window | None = None) -> None:
        """Ask the site's own server. `for_window` has just loaded or written, so the answer is what its page shows."""
        if self.has_tenants:
            await self._look_up()
        if for_window:
            for_window.site_tenant, for_window.settled = self.tenant, True
        self._session.badge.show_all()

    async def _look_up(self) -> None:
        """One at a time, so that answers reach the desk in order. All who queued behind one share the next."""
        wanted_at = time.monotonic()
        async with self._reading:
            if self._asked_at <= wanted_at:
                asked_at = time.monotonic()
                self.tenant = await asyncio.to_thread(proof.site_tenant, self.site, await self.credential())
                self._asked_at = asked_at
                self.attempted |= bool(self.tenant)  # A link can sign in too.
                await self._report()

    async def _report(self) -> None:
        if self.tenant and self.tenant != self._reported:
            try:
                await self._session.desk.post(f"/sessions/{self._session.spec.id}/site-tenant", site_tenant=self.tenant)
            except DeskError:
                return  # The gate then finds that a write's site tenant is not the one it knows, and refuses.
            self._reported = self.tenant

    async def _local_storage(self) -> dict[str, str]:
        browser, url = self._session.browser, self._session.spec.site.origin + BLANK_PATH
        if self._storage_page is None:
            page = await browser.windows.open(NO_LEASE)
            # A service worker would answer in the host's place, with the site's application.
            await browser.cdp.send("Network.enable", session=page.session)
            await browser.cdp.send("Network.setBypassServiceWorker", {"bypass": True}, page.session)
            await browser.cdp.send("Page.navigate", {"url": url}, page.session)
            self._storage_page = page
        params = {"expression": READ_STORAGE, "returnByValue": True}
        reply = await browser.cdp.send("Runtime.evaluate", params, self._storage_page.session, limit=5)
        if "exceptionDetails" in reply:
            raise CdpError("The site's storage could not be read.")
        return dict(reply["result"]["value"])
