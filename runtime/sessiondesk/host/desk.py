"""The host's calls to the desk, over the public API and with a host key."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import httpx

from sessiondesk.addresses import Address
from sessiondesk.client.settings import tls

Json = dict[str, Any]

CALL_SECONDS = 5
POLL_SECONDS = 20
RETRY_SECONDS = 0.25

log = logging.getLogger(__name__)


def as_json(value: Json) -> bytes:
    """A page's text can hold half of an emoji, which the desk would not read as JSON. It becomes a question mark."""
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")


class DeskError(Exception):
    """The desk refused, or did not answer. Either way no write is sent."""

    def __init__(self, message: str, code: str = "unreachable") -> None:
        super().__init__(message)
        self.code = code

    @property
    def is_final(self) -> bool:
        """The key or an option is wrong, or another process has started with the key."""
        return self.code in ("unauthenticated", "wrong_environment", "wrong_credential", "invalid", "host_replaced")


class Desk:
    def __init__(self, url: str, key: str, boot: str) -> None:
        self.url = url.rstrip("/")
        self.heard_at = time.monotonic()
        headers = {"Authorization": f"Bearer {key}"}
        by_proxy = Address.parse(url).is_named  # The environment's proxy is no way to a desk on this machine.
        self._http = httpx.AsyncClient(
            base_url=f"{self.url}/api/v1/host", headers=headers, verify=tls(url), trust_env=by_proxy
        )
        self._boot = boot

    async def work(self, seen: str) -> Json:
        """Held back by the desk until the work differs from the version seen."""
        params = {"boot": self._boot, "seen": seen, "wait": POLL_SECONDS}
        work = await self._call("GET", "/work", params=params, timeout=POLL_SECONDS + CALL_SECONDS)
        self.heard_at = time.monotonic()
        return work

    async def post(self, path: str, **body: Any) -> Json:
        headers = {"Content-Type": "application/json"}
        return await self._call("POST", path, content=as_json(body), headers=headers, timeout=CALL_SECONDS)

    async def tell(self, path: str, **body: Any) -> None:
        """For reports whose loss the desk makes up for by itself, with a deadline or by asking again."""
        with suppress(DeskError):
            await self.post(path, **body)

    async def patiently(self, call: Callable[[], Awaitable[Json]]) -> Json:
        """Repeat the call until the desk answers it, or refuses for good."""
        attempts = 0
        while True:
            try:
                return await call()
            except DeskError as error:
                if error.is_final:
                    raise
                if (attempts := attempts + 1) == 8:
                    log.warning("Still trying %s: %s", self.url, error)
            await asyncio.sleep(RETRY_SECONDS)

    async def _call(self, method: str, path: str, **options: Any) -> Json:
        try:
            response = await self._http.request(method, path, **options)
            reply: Json = response.json()
        except (httpx.HTTPError, ValueError):
            raise DeskError("Session Desk cannot be reached.") from None
        if not response.is_success:
            raise DeskError(reply.get("detail", "Session Desk gave an error."), reply.get("code", "unreachable"))
        return reply
