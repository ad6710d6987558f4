"""Everything that makes a site take a request for a signed-in browser's. It lives in memory only."""

import http.cookiejar
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import httpx

# Browsers treat these as secure origins, and send them Secure cookies over plain HTTP.
LOOPBACK = {"localhost", "127.0.0.1", "::1"}

Storage = Mapping[str, Mapping[str, str]]


class CookieKey(NamedTuple):
    name: str
    domain: str
    path: str
    secure: bool

    def covers_host(self, host: str) -> bool:
        """A leading dot takes in subdomains; without one the cookie is the host's alone."""
        return f".{host}".endswith(self.domain) if self.domain.startswith(".") else host == self.domain

    def goes_to(self, url: httpx.URL) -> bool:
        on_path = url.path == self.path or url.path.startswith(self.path.rstrip("/") + "/")
        safe = not self.secure or url.scheme == "https" or url.host in LOOPBACK
        return on_path and safe and self.covers_host(url.raw_host.decode())


@dataclass(frozen=True, repr=False)
class Credential:
    """Cookies are kept past their expiry: the question is what the site accepts, not what a browser would send."""

    cookies: Mapping[CookieKey, str] = field(default_factory=dict)
    storage: Storage = field(default_factory=dict)
    user_agent: str = ""
    access_token: str = ""
    refresh_token: str = ""

    def __repr__(self) -> str:
        return f"<Credential with {len(self.cookies)} cookies>"

    @classmethod
    def from_cookies(
        cls, cookies: Iterable[Mapping[str, Any]], *, user_agent: str, storage: Storage | None = None
    ) -> Self:
        """From cookies as CDP and Playwright list them, and localStorage by origin."""
        jar = {
            CookieKey(c["name"], c["domain"].strip("[]"), c.get("path", "/"), c.get("secure", False)): c["value"]
            for c in cookies
        }
        return cls(jar, storage or {}, user_agent)

    @classmethod
    def from_storage_state(cls, state: Mapping[str, Any], *, user_agent: str) -> Self:
        """From Playwright's `context.storage_state()`."""
        storage = {
            each["origin"]: {item["name"]: item["value"] for item in each["localStorage"]}
            for each in state.get("origins", [])
        }
        return cls.from_cookies(state["cookies"], user_agent=user_agent, storage=storage)

    @classmethod
    def from_jar(
        cls, jar: httpx.Cookies | http.cookiejar.CookieJar, *, user_agent: str, storage: Storage | None = None
    ) -> Self:
        """From the `cookies` of an httpx client or a requests session."""
        return cls(_read_jar(httpx.Cookies(jar)), storage or {}, user_agent)

    def cookies_for(self, url: httpx.URL) -> list[tuple[str, str]]:
        keys = sorted((key for key in self.cookies if key.goes_to(url)), key=lambda key: -len(key.path))
        return [(key.name, self.cookies[key]) for key in keys]

    def after(self, response: httpx.Response) -> Self:
        """With the cookies that the response set. One that it deleted stays, to be replayed."""
        fresh = _read_jar(response.cookies)
        replaced = {key[:3] for key in fresh}
        kept = {key: value for key, value in self.cookies.items() if key[:3] not in replaced}
        return replace(self, cookies=kept | fresh)

    def anonymous(self) -> "Credential":
        return Credential(user_agent=self.user_agent)


def _read_jar(cookies: httpx.Cookies) -> dict[CookieKey, str]:
    return {CookieKey(c.name, _domain(c), c.path, c.secure): c.value or "" for c in cookies.jar}


def _domain(cookie: http.cookiejar.Cookie) -> str:
    # http.cookiejar files a host without dots, such as localhost, under "<host>.local".
    bare = cookie.domain.removesuffix(".local")
    return (cookie.domain if "." in bare else bare).strip("[]")
