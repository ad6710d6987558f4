"""Streams exports, and stops making one when its reader has gone."""

import asyncio
from collections.abc import Iterator
from contextlib import closing
from itertools import takewhile
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.handlers.wsgi import WSGIHandler


class Downloads:
    def __init__(self, django: WSGIHandler, threads: int) -> None:
        self.django = django
        self.bridge = WSGIMiddleware(self._chunks, workers=threads)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        hung_up = asyncio.create_task(_hang_up(receive))
        try:
            await self.bridge(scope | {"hung_up": hung_up}, _no_body, send)
        finally:
            hung_up.cancel()

    def _chunks(self, environ: Any, start_response: Any) -> Iterator[bytes]:
        hung_up = environ["asgi.scope"]["hung_up"]
        response: Any = self.django(environ, start_response)
        with closing(response):
            yield from takewhile(lambda chunk: not hung_up.done(), response)


async def _hang_up(receive: Any) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _no_body() -> Any:
    return {"type": "http.request", "body": b""}
