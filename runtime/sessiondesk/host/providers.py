"""After a sign-in through an identity provider, the login is left reaching only the site."""

from typing import TYPE_CHECKING

from sessiondesk.addresses import Address
from sessiondesk.host.cdp import Json
from sessiondesk.host.windows import Window

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession

COOKIE_KEY = ("name", "domain", "path", "secure", "partitionKey")


class Providers:
    def __init__(self, session: "HostedSession") -> None:
        self._session = session
        self._away: set[Window | None] = set()

    def signing_in(self, window: Window | None) -> None:
        self._away.add(window)

    async def back_on_site(self, window: Window) -> None:
        """The sign-in is over when its window has returned, or has closed as a pop-up does."""
        browser = self._session.browser
        if not self._away or (self._away - {window}) & set(browser.windows):
            return
        await self.forget_others()

    async def forget_others(self) -> None:
        browser = self._session.browser
        self._away.clear()
        if not self._session.spec.site.recipe.get("keep_provider_cookies"):
            jar = {"browserContextId": browser.context}
            cookies = (await browser.cdp.send("Storage.getCookies", jar))["cookies"]
            foreign = [_expired(cookie) for cookie in cookies if not self._is_the_sites(cookie["domain"])]
            await browser.cdp.send("Storage.setCookies", jar | {"cookies": foreign})

    def _is_the_sites(self, domain: str) -> bool:
        site = self._session.spec.site
        hosts = [Address.parse(origin).host for origin in (site.origin, *site.recipe.get("extra_origins", ()))]
        domain = "." + domain.strip(".[]")
        return domain.endswith(f".{site.domain}") or any(f".{host}".endswith(domain) for host in hosts)


def _expired(cookie: Json) -> Json:
    return {key: cookie[key] for key in COOKIE_KEY if key in cookie} | {"value": "", "expires": 1}
