"""Live pictures of windows, for one viewer.

The viewer gets the list of windows as JSON text, and each picture as bytes: a window's id, then a JPEG. It sends that
id back as bytes when it wants the next picture, so a slow connection skips pictures and never falls behind.
"""

import asyncio
import json
import time
from base64 import b64decode
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from websockets.asyncio.server import ServerConnection, broadcast

from sessiondesk.host.cdp import Cdp, CdpError, Json
from sessiondesk.host.takeover.hands import Hands
from sessiondesk.host.takeover.places import until
from sessiondesk.host.windows import Window

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession

PICTURES = {"format": "jpeg", "quality": 75, "maxWidth": 1920, "maxHeight": 1920}
MOST_WINDOWS = 24
LOOK_SECONDS = 0.1
QUIET_SECONDS = 0.7
TAKE_SECONDS = 20


@dataclass
class Cast:
    session: str
    newest: bytes = b""
    wanted: bool = True
    painted_at: float | None = None  # Of a picture that later, dropped ones may have followed.
    is_fresh: bool = True  # The next picture is the first of a screencast, so none was dropped.


class Screens:
    def __init__(self, cdp: Cdp, socket: ServerConnection) -> None:
        self._cdp, self._socket = cdp, socket
        self._casts: dict[str, Cast] = {}

    async def serve(self, look: Callable[[], Json | None], act: Callable[[str], Awaitable[None]] | None = None) -> None:
        """Until the viewer leaves, or `look` has nothing more to show. `act` gets the viewer's text messages."""
        # Under a browser session of its own, the host does not take these sessions for new windows.
        self._root = (await self._cdp.send("Target.attachToBrowserTarget"))["sessionId"]
        showing = asyncio.create_task(self._show(look))
        try:
            async for message in self._socket:
                if isinstance(message, bytes):
                    self._want(message.decode(errors="replace"))
                elif act:
                    await act(message)
        finally:
            showing.cancel()
            self._cdp.post("Target.detachFromTarget", {"sessionId": self._root})
            for cast in self._casts.values():
                self._cdp.forget(cast.session)

    async def _show(self, look: Callable[[], Json | None]) -> None:
        told = None
        while (seen := look()) is not None and not self._cdp.exited.is_set():
            if seen != told:
                broadcast([self._socket], json.dumps(told := seen))
            shown = {window["id"] for window in seen["windows"]}
            for window in self._casts.keys() - shown:
                self._cdp.forget(self._casts.pop(window).session)
            for window in shown - self._casts.keys():
                with suppress(CdpError):
                    await self._start(window)
            for cast in self._casts.values():
                self._settle(cast)
            await asyncio.sleep(LOOK_SECONDS)
        await self._socket.close()

    async def _start(self, window: str) -> None:
        attached = await self._cdp.send("Target.attachToTarget", {"targetId": window, "flatten": True}, self._root)
        cast = self._casts[window] = Cast(attached["sessionId"])
        self._cdp.listeners[cast.session] = partial(self._painted, window)
        self._cdp.post("Page.startScreencast", PICTURES, cast.session)

    def _settle(self, cast: Cast) -> None:
        """Chromium drops pictures while a busy host has not acknowledged earlier ones, and never resends the last."""
        if cast.painted_at and time.monotonic() - cast.painted_at > QUIET_SECONDS:
            cast.painted_at, cast.is_fresh = None, True
            self._cdp.post("Page.stopScreencast", session=cast.session)
            self._cdp.post("Page.startScreencast", PICTURES, cast.session)

    def _painted(self, window: str, event: Json) -> None:
        if event["method"] == "Page.screencastFrame":
            cast = self._casts[window]
            cast.newest = b64decode(event["params"]["data"])
            cast.painted_at, cast.is_fresh = None if cast.is_fresh else time.monotonic(), False
            self._cdp.post("Page.screencastFrameAck", {"sessionId": event["params"]["sessionId"]}, cast.session)
            self._pass_on(window, cast)

    def _want(self, window: str) -> None:
        if cast := self._casts.get(window):
            cast.wanted = True
            self._pass_on(window, cast)

    def _pass_on(self, window: str, cast: Cast) -> None:
        if cast.wanted and cast.newest:
            broadcast([self._socket], window.encode() + cast.newest)
            cast.wanted, cast.newest = False, b""


async def watch(session: "HostedSession", subject: str, socket: ServerConnection) -> None:
    """The agents' windows. Nothing that the viewer sends reaches them."""

    def look() -> Json:
        windows = [each for each in session.browser.windows if each.lease in session.spec.leases]
        return {"windows": [_described(session, each) for each in windows[-MOST_WINDOWS:]]}

    await Screens(session.browser.cdp, socket).serve(look)


async def drive(session: "HostedSession", take_over: str, socket: ServerConnection) -> None:
    """The person's own windows, with their mouse and keyboard."""
    await until(lambda: session.control.stage_of(take_over), TAKE_SECONDS)
    if (stage := session.control.stage_of(take_over)) is None:
        return

    def look() -> Json | None:
        if session.control.stage is not stage:
            return None
        if not stage.windows:
            session.tasks.start(stage.open())
        windows = [_described(session, each) | {"dialog": _dialog(each)} for each in stage.windows[-MOST_WINDOWS:]]
        return {"windows": windows, "stopped": stage.stopped}

    await Screens(session.browser.cdp, socket).serve(look, Hands(session, stage).act)


def _described(session: "HostedSession", window: Window) -> Json:
    address, site = window.address, session.spec.site
    return {
        "id": window.id,
        "lease": window.lease,
        "origin": address.origin if address else "",
        "path": address.path[:500] if address else "",
        "elsewhere": bool(address and not site.covers(address) and not site.names_provider(address)),
    }


def _dialog(window: Window) -> Json | None:
    return window.dialog and {"type": window.dialog["type"], "message": window.dialog["message"][:1000]}
