"""Messages to one agent, in order and in as few writes as keep it prompt. Each write wakes the agent's process."""

import asyncio
import json

from websockets import State
from websockets.asyncio.server import ServerConnection

from sessiondesk.host.cdp import Json

MAX_UNREAD_BYTES = 256 * 2**20
# A page load sends seven network events for each asset. They wait this long, or until any other message follows.
GATHER_SECONDS = 0.01


class Outbox:
    def __init__(self, socket: ServerConnection) -> None:
        self._socket, self._loop = socket, asyncio.get_running_loop()
        self._texts: list[str] = []
        self._next: asyncio.Handle | None = None
        self._urgent = False

    def put(self, message: Json) -> None:
        self._texts.append(json.dumps(message, check_circular=False))
        if not (self._urgent or message.get("method", "").startswith("Network.")):
            self._cancel()
            self._next, self._urgent = self._loop.call_soon(self.flush), True
        elif not self._next:
            self._next = self._loop.call_later(GATHER_SECONDS, self.flush)

    def flush(self) -> None:
        """Never waits: an agent that stops reading must not hold up the windows of others."""
        self._cancel()
        texts, self._texts = self._texts, []
        protocol, transport = self._socket.protocol, self._socket.transport
        if protocol.state is State.OPEN and not transport.is_closing():
            for text in texts:
                protocol.send_text(text.encode())
            transport.write(b"".join(protocol.data_to_send()))
            if transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
                transport.abort()

    def _cancel(self) -> None:
        if self._next:
            self._next.cancel()
        self._next, self._urgent = None, False
