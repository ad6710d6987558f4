"""The person's mouse and keyboard. A message is one of a few plain gestures, and never a CDP command."""

import json
from contextlib import suppress
from typing import TYPE_CHECKING

from sessiondesk.host.cdp import CdpError, Json
from sessiondesk.host.takeover.stage import Stage
from sessiondesk.host.windows import Window, web_address

if TYPE_CHECKING:
    from sessiondesk.host.session import HostedSession

SHIFT = 8
MOVES = {"Tab": 9, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36}
MOVES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
KEYS = MOVES | {"Backspace": 8, "Enter": 13, "Escape": 27, "Delete": 46}
MOUSE = {"press": "mousePressed", "release": "mouseReleased", "move": "mouseMoved", "wheel": "mouseWheel"}
# Up to this length even pasted text goes key by key, since a code's row of boxes moves the focus after each.
MOST_TYPED = 200


class Hands:
    def __init__(self, session: "HostedSession", stage: Stage) -> None:
        self._session, self._stage, self._cdp = session, stage, session.browser.cdp

    async def act(self, text: str) -> None:
        """A faulty message is dropped without a word in the log: it may hold a password."""
        with suppress(ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
            gesture = json.loads(text)
            if gesture["type"] == "size":
                width, height = (int(_within(gesture[side], 240, 1920)) for side in ("width", "height"))
                self._stage.resize(width, height)
            for window in self._stage.windows:
                if window.id == gesture.get("window") and self._session.control.stage is self._stage:
                    await self._do(window, gesture)

    async def _do(self, window: Window, gesture: Json) -> None:
        match gesture:
            case {"type": "press" | "release" | "move" | "wheel"}:
                await self._mouse(window, gesture)
            case {"type": "key", "key": "SelectAll"}:
                await self._send(window, "Input.dispatchKeyEvent", type="rawKeyDown", commands=["selectAll"])
            case {"type": "key", "key": key}:
                await self._key(window, key, shift=bool(gesture.get("shift")) and key in MOVES)
            case {"type": "text", "text": str(text)}:
                await self._type(window, text)
            case {"type": "go", "url": str(url)} if web_address(url):
                self._cdp.post("Page.navigate", {"url": url}, window.session)
            case {"type": "back"}:
                await self._send(window, "Runtime.evaluate", expression="history.back()")
            case {"type": "reload"}:  # Not Page.reload, which sends a form again without asking.
                self._cdp.post("Page.navigate", {"url": window.url.partition("#")[0]}, window.session)
            case {"type": "dialog", "accept": bool(accept), "text": str(text)}:
                await self._send(window, "Page.handleJavaScriptDialog", accept=accept, promptText=text)

    async def _mouse(self, window: Window, gesture: Json) -> None:
        """Positions are fractions of the picture."""
        kind, stage = gesture["type"], self._stage
        x, y = _within(gesture["x"], 0, 1) * stage.width, _within(gesture["y"], 0, 1) * stage.height
        event: Json = {"type": MOUSE[kind], "x": x, "y": y}
        if kind == "wheel":
            event |= {"deltaX": _within(gesture["dx"], -5000, 5000), "deltaY": _within(gesture["dy"], -5000, 5000)}
        elif kind != "move" or gesture.get("held"):
            event |= {"button": "left", "buttons": int(kind != "release")}
        if kind in ("move", "wheel"):
            return self._cdp.post("Input.dispatchMouseEvent", event, window.session)
        if kind == "press":
            stage.stopped = ""
            await stage.note_secrets(window)
        clicks = int(_within(gesture.get("clicks", 1), 1, 3))
        return await self._send(window, "Input.dispatchMouseEvent", **event, clickCount=clicks)

    async def _key(self, window: Window, key: str, *, shift: bool) -> None:
        event = {"key": key, "code": key, "windowsVirtualKeyCode": KEYS[key], "modifiers": SHIFT * shift}
        if key in ("Enter", "Tab"):
            await self._stage.note_secrets(window)
        await self._stroke(window, event, "\r" if key == "Enter" else "")

    async def _type(self, window: Window, text: str) -> None:
        if len(text) > MOST_TYPED or not (text.isascii() and text.isprintable()):
            return await self._send(window, "Input.insertText", text=text)
        for character in text:
            code = ord(character.upper()) if character.isalnum() or character == " " else 0
            await self._stroke(window, {"key": character, "windowsVirtualKeyCode": code}, character)
        return None

    async def _stroke(self, window: Window, event: Json, text: str) -> None:
        await self._send(window, "Input.dispatchKeyEvent", type="keyDown" if text else "rawKeyDown", text=text, **event)
        await self._send(window, "Input.dispatchKeyEvent", type="keyUp", **event)

    async def _send(self, window: Window, method: str, **params: object) -> None:
        """Waiting keeps keys behind the click before them. One that opens a dialog gets no answer meanwhile."""
        with suppress(CdpError):
            await self._cdp.send(method, params, window.session, limit=0.05 if window.dialog else 1)


def _within(number: float, least: float, most: float) -> float:
    return min(most, max(least, float(number)))
