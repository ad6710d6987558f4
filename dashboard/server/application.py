import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.handlers.wsgi import WSGIHandler

from dashboard.api.middleware import PREFIX
from dashboard.server.calls import Calls
from dashboard.server.hub import Hub

THREADS = 4


class Application:
    """Django's WSGI handler behind ASGI, where it is several times faster than Django's ASGI handler.

    Pages and API calls have threads of their own, so that a slow export never holds up an agent.
    """

    def __init__(self, django: WSGIHandler) -> None:
        self.hub = Hub()
        self.calls = Calls(django, ThreadPoolExecutor(THREADS, "api"), self.hub)
        self.pages = WSGIMiddleware(django, workers=THREADS)  # type: ignore[arg-type]

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
        elif scope["type"] == "http" and scope["path"].startswith(PREFIX):
            await self.calls(scope, receive, send)
        else:
            await self.pages(scope, receive, send)

    async def _live(self, receive: Any, send: Any) -> None:
        await receive()
        following = asyncio.create_task(self.hub.follow())
        await send({"type": "lifespan.startup.complete"})
        await receive()
        self.hub.close()
        await following
        await send({"type": "lifespan.shutdown.complete"})
