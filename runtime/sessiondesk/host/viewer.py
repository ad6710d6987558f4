"""What the desk can ask a host to show a session's person, at /view/<session>/<name>/<subject>.

The desk has checked who is asking. A page returns a content type and a body, or None if there is nothing to show.
"""

import asyncio
from collections.abc import Awaitable, Callable

from websockets.asyncio.server import ServerConnection

from sessiondesk.host.desk import as_json
from sessiondesk.host.session import HostedSession
from sessiondesk.host.takeover.screens import drive, watch

Content = tuple[str, bytes]


async def values(session: HostedSession, action: str) -> Content | None:
    if (stopped := session.waiting.get(action)) is None:
        return None
    has_screen = not stopped.screen.done() or bool(stopped.screen.result())
    return "application/json", as_json(stopped.values | {"has_screen": has_screen})


async def screen(session: HostedSession, action: str) -> Content | None:
    stopped = session.waiting.get(action)
    image = await asyncio.shield(stopped.screen) if stopped else b""
    return ("image/jpeg", image) if image else None


PAGES: dict[str, Callable[[HostedSession, str], Awaitable[Content | None]]] = {"values": values, "screen": screen}
SOCKETS: dict[str, Callable[[HostedSession, str, ServerConnection], Awaitable[None]]] = {"watch": watch, "drive": drive}
