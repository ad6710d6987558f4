import asyncio
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_started
from django.db import close_old_connections, reset_queries
from django.urls import Resolver404

from dashboard.api.middleware import PREFIX, resolved
from dashboard.server.beats import write_beats
from dashboard.server.calls import Calls
from dashboard.server.downloads import Downloads
from dashboard.server.hub import Hub
from dashboard.server.workers import Workers
from dashboard.web.watch.socket import watch_socket

THREADS = 4


class Application:
    """Django's WSGI handler behind ASGI, where it is several times faster than Django's ASGI handler.

    Each kind of request has threads of its own, so that slow exports hold up neither an agent nor a revoke.
    """

    def __init__(self, django: WSGIHandler) -> None:
        # The same is done as each request ends, and the log of queries is only kept while debugging.
        for needless in (close_old_connections, reset_queries):
            request_started.disconnect(needless)
        self.hub = Hub(api_workers := Workers(THREADS, "api"))
        self.api = Calls(django, api_workers, self.hub)
        self.pages = Calls(django, Workers(THREADS, "pages"), self.hub)
        self.downloads = Downloads(django, THREADS)
        # A form may carry an upload, which Django reads as it arrives.
        self.forms = WSGIMiddleware(django, workers=THREADS)  # type: ignore[arg-type]

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        await self._handler_of(scope)(scope, receive, send)

    def _handler_of(self, scope: Any) -> Any:
        if scope["type"] != "http":
            return self._live if scope["type"] == "lifespan" else watch_socket
        if scope["path"].startswith(PREFIX):
            return self.api
        if scope["method"] != "GET":
            return self.forms
        return self.downloads if _is_export(scope["path"]) else self.pages

    async def _live(self, scope: Any, receive: Any, send: Any) -> None:
        await receive()
        stopping = asyncio.Event()
        running = asyncio.gather(self.hub.follow(), write_beats(self.api.workers, until=stopping))
        await send({"type": "lifespan.startup.complete"})
        await receive()
        self.hub.close()
        stopping.set()
        await running
        await send({"type": "lifespan.shutdown.complete"})


def _is_export(path: str) -> bool:
    try:
        access = getattr(resolved(path).func, "access", None)
    except Resolver404:
        return False
    return bool(access and access.export)
