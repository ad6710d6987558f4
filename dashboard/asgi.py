import os
from typing import Any

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
handler = get_wsgi_application()

from dashboard.server.application import Application  # noqa: E402 (it imports models, so Django comes first)
from dashboard.web.watch.socket import watch_socket  # noqa: E402


class WithSockets(Application):
    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        await (watch_socket if scope["type"] == "websocket" else super().__call__)(scope, receive, send)


application = WithSockets(handler)
