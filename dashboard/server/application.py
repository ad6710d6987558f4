import asyncio
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.handlers.wsgi import WSGIHandler
from django.urls import Resolver404

from dashboard.api.middleware import PREFIX, resolved
from dashboard.server.calls import Calls
from dashboard.server.hub import Hub
from dashboard.server.workers import Workers

THREADS = 4


class Application:
    """Django's WSGI handler behind ASGI, where it is several times faster than Django's ASGI handler.

    API calls, pages and transfers have threads of their own, so that a slow export never holds up an agent.
    """

    def __init__(self, django: WSGIHandler) -> None:
        self.hub = Hub()
        self.calls = Calls(django, Workers(THREADS, "api"), self.hub)
        self.pages = Calls(django, Workers(THREADS, "pages"), self.hub)
        self.transfers = WSGIMiddleware(django, workers=THREADS)  # type: ignore[arg-type]

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
        elif scope["type"] == "http" and scope["path"].startswith(PREFIX):
            await self.calls(scope, receive, send)
        elif scope["type"] == "http" and scope["method"] == "GET" and not _is_export(scope["path"]):
            await self.pages(scope, receive, send)
        else:
            await self.transfers(scope, receive, send)

    async def _live(self, receive: Any, send: Any) -> None:
        await receive()
        following = asyncio.create_task(self.hub.follow())
        await send({"type": "lifespan.startup.complete"})
        await receive()
        self.hub.close()
        await following
        await send({"type": "lifespan.shutdown.complete"})


def _is_export(path: str) -> bool:
    """Exports stream, and forms may carry an upload. Everything else is small enough to pass in one piece."""
    try:
        access = getattr(resolved(path).func, "access", None)
    except Resolver404:
        return False
    return bool(access and access.export)
