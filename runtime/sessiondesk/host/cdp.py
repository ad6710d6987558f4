"""The Chrome DevTools Protocol over a pipe: JSON messages, each ended by a NUL byte."""

import asyncio
import itertools
import json
import logging
from collections.abc import Callable
from typing import Any, cast

Json = dict[str, Any]
Listener = Callable[[Json], None]

ROOT = ""
GONE = {"error": {"code": -32000, "message": "The browser or its window has closed."}}

log = logging.getLogger(__name__)


class CdpError(Exception):
    """Chromium refused a command, or has gone."""


class Cdp(asyncio.SubprocessProtocol):
    """Replies and events are delivered by callback, so that listeners see them in the order Chromium sent them."""

    def __init__(self) -> None:
        self.listeners: dict[str, Listener] = {}
        self.exited = asyncio.Event()
        self._ids = itertools.count(1)
        self._waiting: dict[int, tuple[str, Listener]] = {}
        self._unsent: list[str] = []
        self._partial = bytearray()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.process = cast(asyncio.SubprocessTransport, transport)
        self._pipe = cast(asyncio.WriteTransport, self.process.get_pipe_transport(0))

    def post(self, method: str, params: Json | None = None, session: str = ROOT, then: Listener | None = None) -> None:
        """Send a command without waiting. `then` gets the whole reply, also when that is an error."""
        number = next(self._ids)
        if self._pipe.is_closing():
            return then(dict(GONE)) if then else None
        if then:
            self._waiting[number] = session, then
        message = {"id": number, "method": method, "params": params or {}} | ({"sessionId": session} if session else {})
        if not self._unsent:
            asyncio.get_running_loop().call_soon(self._flush)
        return self._unsent.append(json.dumps(message))

    def _flush(self) -> None:
        """One write for all the commands of a turn of the loop, since each write wakes the browser."""
        texts, self._unsent = self._unsent, []
        if not self._pipe.is_closing():
            self._pipe.write("\0".join([*texts, ""]).encode())

    async def send(self, method: str, params: Json | None = None, session: str = ROOT, *, limit: float = 20) -> Json:
        future: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self.post(method, params, session, lambda reply: None if future.done() else future.set_result(reply))
        try:
            reply = await asyncio.wait_for(future, limit)
        except TimeoutError:
            raise CdpError(f"{method}: no answer within {limit:g} seconds") from None
        if "error" in reply:
            raise CdpError(f"{method}: {reply['error']['message']}")
        return cast(Json, reply["result"])

    def forget(self, session: str) -> None:
        """Chromium never answers the commands of a session that has detached."""
        self.listeners.pop(session, None)
        for number in [number for number, (each, _) in self._waiting.items() if each == session]:
            self._waiting.pop(number)[1](dict(GONE))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        *ends, rest = data.split(b"\0")
        for end in ends:
            text, self._partial = self._partial + end, bytearray()
            try:
                self._deliver(json.loads(text.decode(errors="replace")))
            except Exception:  # One listener's fault must not lose the messages behind it.
                log.exception("A message from the browser could not be handled.")
        self._partial += rest

    def _deliver(self, message: Json) -> None:
        if "id" in message:
            if waiting := self._waiting.pop(message["id"], None):
                waiting[1](message)
        elif listener := self.listeners.get(message.get("sessionId", ROOT)):
            listener(message)

    def process_exited(self) -> None:
        self.process.close()
        while self._waiting:
            self._waiting.popitem()[1][1](dict(GONE))
        self.exited.set()
