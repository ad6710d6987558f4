"""Serves requests in one piece: the body is read on the event loop, and the view runs in one trip to a worker thread.

A long poll waits here, between trips, where it costs neither a thread nor a database connection.
"""

import asyncio
import io
import math
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import Error
from django.http import HttpResponse
from django.utils import timezone
from uvicorn._types import ASGIReceiveCallable, ASGISendCallable, HTTPScope

from dashboard.api.problems import database_down, problem
from dashboard.api.replies import Hold
from dashboard.server.commits import GroupCommit
from dashboard.server.hub import Hub
from dashboard.server.workers import Workers
from sessions_app.core.held_rows import HeldRows, holding

TICK = 0.25


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes
    held: Hold | None
    unsaved: HeldRows

    @classmethod
    def of(cls, response: HttpResponse, unsaved: HeldRows | None = None) -> "Answer":
        body = response.getvalue()
        headers = [(name.encode("latin1"), value.encode("latin1")) for name, value in response.items()]
        headers += [(b"set-cookie", cookie.OutputString().encode("latin1")) for cookie in response.cookies.values()]
        if "Content-Length" not in response and response.status_code != 304:
            headers.append((b"content-length", b"%d" % len(body)))
        return cls(response.status_code, headers, body, getattr(response, "held", None), unsaved or [])


class Calls:
    def __init__(self, django: WSGIHandler, workers: Workers, hub: Hub) -> None:
        self.django, self.workers, self.hub = django, workers, hub
        self.commits = GroupCommit(workers)

    async def __call__(self, scope: HTTPScope, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        limit: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body, more = b"", True
        while more and len(body) <= limit:
            message = await receive()
            if message["type"] != "http.request":
                return
            body, more = body + message["body"], message["more_body"]

        if len(body) > limit:
            answer = Answer.of(problem(413, "too_large", f"A body can have at most {limit} bytes.", field="body"))
        else:
            answer = await self._saved(await self._answer(scope, body, receive))
        await send({"type": "http.response.start", "status": answer.status, "headers": answer.headers})
        await send({"type": "http.response.body", "body": answer.body})

    async def _answer(self, scope: HTTPScope, body: bytes, receive: ASGIReceiveCallable) -> Answer:
        view = partial(self._run_view, scope, body)
        began = read_at = time.monotonic()
        first = answer = await self.workers.run(view)
        while answer.held and answer.body == first.body and not self.hub.closed:
            if not await self._worth_another_look(answer.held, began, read_at, receive):
                break
            read_at = time.monotonic()
            answer = await self.workers.run(view)
        return answer

    async def _saved(self, answer: Answer) -> Answer:
        try:
            if answer.unsaved:
                await self.commits.save(answer.unsaved)
        except Error as error:
            return Answer.of(database_down(error))
        return answer

    async def _worth_another_look(self, held: Hold, began: float, read_at: float, receive: Any) -> bool:
        left = _ends_at(began, held.seconds) - time.monotonic()
        until_due = (held.recheck_at - timezone.now()).total_seconds() if held.recheck_at else left
        with self.hub.watch(held.ids, since=read_at) as changed:
            hung_up = asyncio.ensure_future(receive())
            hung_up.add_done_callback(lambda _: changed.set())
            with suppress(TimeoutError):
                async with asyncio.timeout(min(left, until_due)):
                    await changed.wait()
            still_there = hung_up.cancel()
        return still_there and left > 0 and not self.hub.closed and (changed.is_set() or until_due < left)

    def _run_view(self, scope: HTTPScope, body: bytes) -> Answer:
        environ: Any = build_environ(scope, io.BytesIO(body))  # type: ignore[arg-type]
        environ["CONTENT_LENGTH"] = str(len(body))
        with holding() as unsaved:
            response: Any = self.django(environ, lambda status, headers: None)  # type: ignore[arg-type]
        try:
            return Answer.of(response, unsaved)
        finally:
            response.close()


def _ends_at(began: float, seconds: float) -> float:
    """Polls run out on a common tick. They then come back together, and one wake-up serves many."""
    return math.ceil((began + seconds) / TICK) * TICK
