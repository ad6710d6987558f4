"""One call to the API: its headers, the retries that are safe for it, and its refusal as an exception."""

from __future__ import annotations

import json
import random
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal
from urllib.parse import quote

import httpx

from sessiondesk.client.drivers import Async, Sync
from sessiondesk.client.records import Record
from sessiondesk.errors import DeskError, RateLimited, Refusal, Unreachable

# What makes a second copy harmless: the call's own nature, an Idempotency-Key, or nothing.
Repeat = Literal["freely", "keyed", "never"]
NEVER_LEFT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
LONGEST_PAUSE = 30.0


@dataclass(frozen=True)
class Wire:
    driver: Sync | Async
    root: str
    token: str = field(repr=False)
    timeout: float
    retries: int
    traceparent: str | None = None

    async def get(self, path: str, **query: Any) -> Any:
        return await self._send(self._request("GET", path, params=_given(query)))

    async def items(self, path: str, limit: int | None = None, **query: Any) -> list[Record]:
        """A list's pages, to its end or to `limit` items."""
        page = await self.get(path, **query)
        found = list(page["items"])
        while page.get("next") and (limit is None or len(found) < limit):
            page = await self.get(path, **query, after=page["next"])
            found += page["items"]
        return found[:limit]

    async def poll(self, path: str, seconds: int) -> Any:
        """A long poll. A long one also tries for longer, so that a waiting agent outlasts a restart of the desk."""
        patient = replace(self, timeout=self.timeout + seconds, retries=self.retries * (1 + min(seconds // 10, 2)))
        return await patient.get(path, wait=seconds)

    async def post(
        self, path: str, body: Mapping[str, Any] | None = None, *, repeat: Repeat = "keyed", keep_nulls: bool = False
    ) -> Any:
        request = self._request("POST", path, content=json.dumps(body if keep_nulls else _given(body or {})))
        request.headers["Content-Type"] = "application/json"
        if repeat == "keyed":
            request.headers["Idempotency-Key"] = secrets.token_hex(16)
        return await self._send(request, repeatable=repeat != "never")

    async def delete(self, path: str) -> Any:
        return await self._send(self._request("DELETE", path))

    def _request(self, method: str, path: str, **content: Any) -> httpx.Request:
        headers = _given({"Authorization": f"Bearer {self.token}", "traceparent": self.traceparent})
        timeout = httpx.Timeout(self.timeout).as_dict()
        return httpx.Request(method, self.root + path, headers=headers, extensions={"timeout": timeout}, **content)

    async def _send(self, request: httpx.Request, *, repeatable: bool = True) -> Any:
        for attempt in range(self.retries):
            try:
                return await self._send_once(request)
            except (Unreachable, RateLimited) as error:
                pause = _pause(error, attempt)
                if pause > LONGEST_PAUSE or not (repeatable or had_no_effect(error)):
                    raise
            await self.driver.sleep(pause)
        return await self._send_once(request)

    async def _send_once(self, request: httpx.Request) -> Any:
        try:
            response = await self.driver.send(request)
        except httpx.RequestError as error:
            cause = str(error) or type(error).__name__
            hint = " Is it running at that address?" if isinstance(error, httpx.ConnectError) else ""
            raise Unreachable(f"Cannot reach the desk at {self.root}: {cause}.{hint}") from error
        return self._read(response)

    def _read(self, response: httpx.Response) -> Any:
        reply = _object_in(response)
        if reply is not None and response.is_success:
            return reply
        problem = reply if reply and isinstance(reply.get("code"), str) else Record()
        if problem and (response.is_client_error or problem["code"] in Refusal.by_code):
            error: DeskError = Refusal.from_problem(problem)
        else:
            cause = problem.get("detail") or f"HTTP {response.status_code}."
            error = Unreachable(f"No usable answer from the desk at {self.root}: {cause}")
        asked = response.headers.get("Retry-After", "")
        error.retry_after = int(asked) if asked.isdecimal() else None
        raise error


def had_no_effect(error: DeskError) -> bool:
    """Whether it is certain that the desk did not act on the call."""
    return isinstance(error, Refusal) or isinstance(error.__cause__, NEVER_LEFT)


def segment(identifier: str) -> str:
    """An id as one path segment, whatever it holds."""
    return quote(str(identifier).strip().lower(), safe="", errors="replace").replace(".", "%2E") or "-"


def _pause(error: DeskError, attempt: int) -> float:
    return error.retry_after or min(0.25 * 2.0**attempt, 5) * random.uniform(0.8, 1.2)


def _object_in(response: httpx.Response) -> Record | None:
    if response.status_code == httpx.codes.NO_CONTENT:
        return Record()
    try:
        reply = json.loads(response.content, object_hook=Record)
    except (ValueError, RecursionError):
        return None
    return reply if isinstance(reply, Record) else None


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
