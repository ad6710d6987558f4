"""Requests to a site as a given credential: bounded, unlogged, and never following a redirect."""

import logging
import ssl
import time
from collections.abc import Mapping
from contextlib import closing
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import httpx

from ..addresses import Address
from .credential import Credential
from .pinned import Pinned, Route
from .reply import Reply, dig

MAX_BODY = 2_000_000

# httpx logs each URL and httpcore each Set-Cookie. Here both can hold tokens.
_unlogged = ContextVar("unlogged", default=False)
for _logger in ("httpx", "httpcore.http11"):
    logging.getLogger(_logger).addFilter(lambda record: not _unlogged.get())

_default_tls = cache(httpx.create_ssl_context)


@dataclass
class Site:
    origin: str
    recipe: Mapping[str, Any]
    proxy: str | None = field(default=None, repr=False)
    verify: ssl.SSLContext | bool = True
    timeout: float = 10
    transport: httpx.BaseTransport | None = None
    route: Route | None = None

    def __post_init__(self) -> None:
        self.origin = Address.parse(self.origin).origin

    def url(self, path: str) -> httpx.URL:
        return httpx.URL(self.origin).join(path)

    def token(self, credential: Credential, place: Mapping[str, str]) -> str:
        """The token that a recipe's `storage_key` and `json_path` point at, or ""."""
        stored = credential.storage.get(self.origin, {}).get(place.get("storage_key", ""), "")
        return dig(stored, place["json_path"]) if "json_path" in place else stored.strip('"')

    def access_token(self, credential: Credential) -> str:
        return credential.access_token or self.token(credential, self.recipe.get("bearer", {}))

    def refresh_token(self, credential: Credential) -> str:
        return credential.refresh_token or self.token(credential, self.recipe.get("bearer", {}).get("refresh", {}))

    def get(self, path: str, credential: Credential) -> Reply:
        return self.send("GET", self.url(path), credential, {})

    def submit(
        self, step: Mapping[str, Any], credential: Credential, fields: Mapping[str, str], headers: Mapping[str, str]
    ) -> Reply:
        """Sends fields to the `path` of a recipe's section, as one of the site's own pages would."""
        url, method = self.url(step["path"]), step.get("method", "POST")
        headers = {"Origin": self.origin, "Referer": f"{self.origin}/", **headers}
        if method == "GET":
            return self.send(method, url.copy_merge_params(fields), credential, headers)
        body = {"json" if step["encoding"] == "json" else "data": fields}
        return self.send(method, url, credential, headers, **body)

    def send(
        self, method: str, url: httpx.URL, credential: Credential, headers: Mapping[str, str], **body: Any
    ) -> Reply:
        """A failure is a reply with status 0. The error is dropped, since its text can quote a header."""
        encoded = {
            name.encode(): value.encode() for name, value in {**self._headers(url, credential), **headers}.items()
        }
        quiet = _unlogged.set(True)
        try:
            return self._exchange(httpx.Request(method, url, headers=encoded, **body), credential)
        except (httpx.HTTPError, httpx.InvalidURL, OSError):
            return Reply(0, httpx.Headers(), "", credential)
        finally:
            _unlogged.reset(quiet)

    def _headers(self, url: httpx.URL, credential: Credential) -> dict[str, str]:
        scheme, token = self.recipe.get("bearer", {}).get("scheme", "Bearer"), self.access_token(credential)
        headers = {
            "Accept": "text/html,application/json,*/*",
            "User-Agent": credential.user_agent,
            "Cookie": "; ".join(f"{name}={value}" for name, value in credential.cookies_for(url)),
            self.recipe.get("bearer", {}).get("header", "Authorization"): token and f"{scheme} {token}".strip(),
            # A cached page says nothing about the login as it is now.
            "Cache-Control": "no-cache",
        }
        return {name: value for name, value in headers.items() if value}

    def _exchange(self, request: httpx.Request, credential: Credential) -> Reply:
        verify = _default_tls() if self.verify is True else self.verify
        transport = Pinned(self.route, verify) if self.route else self.transport
        request.extensions["timeout"] = httpx.Timeout(self.timeout).as_dict()
        with (
            httpx.Client(proxy=self.proxy, verify=verify, transport=transport) as client,
            closing(client.send(request, stream=True)) as response,
        ):
            return Reply(response.status_code, response.headers, self._read(response), credential.after(response))

    def _read(self, response: httpx.Response) -> str:
        body, deadline = bytearray(), time.monotonic() + self.timeout
        for chunk in response.iter_bytes():
            body += chunk
            # Half a page could lack the signed-in text and pass for signed out.
            if len(body) > MAX_BODY or time.monotonic() > deadline:
                raise httpx.ReadError("The reply is too long.")
        return body.decode(response.encoding or "utf-8", errors="replace")
