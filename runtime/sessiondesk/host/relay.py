"""The browser's only way out: a SOCKS5 relay inside the host's process. It never opens TLS.

When its debugger dies, Chromium sends the requests that it was holding. The relay dies first, so they go nowhere.
"""

import asyncio
import time
from asyncio import StreamReader, StreamWriter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from sessiondesk.host.guard import Ip

Route = Callable[[str, int], Awaitable[list[Ip]]]

NO_AUTHENTICATION = b"\x05\x00"
CONNECT_BY_NAME = b"\x05\x01\x00\x03"  # Chromium sends even an IP address as a name.
CONNECTED, REFUSED = (b"\x05" + code + b"\x00\x01" + bytes(6) for code in (b"\x00", b"\x02"))
CONNECT_SECONDS = 10
QUIET_SECONDS = 0.05


@dataclass(eq=False)
class Tunnel:
    browser: StreamWriter
    destination: tuple[str, int] = ("", 0)
    answered_at: float | None = None  # None while the browser has spoken last.


class Relay:
    def __init__(self, route: Route) -> None:
        self._route = route
        self._tunnels: set[Tunnel] = set()

    async def open(self) -> str:
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, limit=2**18)
        return f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def close(self) -> None:
        self._server.close()
        self.drop_all()

    def drop_all(self) -> None:
        for tunnel in self._tunnels:
            tunnel.browser.transport.abort()

    def drop_idle(self, host: str, port: int) -> None:
        """Chromium silently resends a request whose connection drops, but only if that was a reused one."""
        quiet_since = time.monotonic() - QUIET_SECONDS
        for tunnel in self._tunnels:
            if tunnel.destination == (host, port) and tunnel.answered_at and tunnel.answered_at < quiet_since:
                tunnel.browser.close()

    async def _serve(self, reader: StreamReader, writer: StreamWriter) -> None:
        self._tunnels.add(tunnel := Tunnel(writer))
        try:
            with suppress(OSError, EOFError, UnicodeError, asyncio.CancelledError):
                tunnel.destination = await _handshake(reader, writer)
                await self._connect(tunnel, reader)
        finally:
            self._tunnels.discard(tunnel)
            writer.close()

    async def _connect(self, tunnel: Tunnel, browser: StreamReader) -> None:
        site = await _first_to_answer(await self._route(*tunnel.destination), tunnel.destination[1])
        _write(tunnel.browser, CONNECTED if site else REFUSED)
        if site:
            tunnel.answered_at = time.monotonic()
            await asyncio.gather(_pump(tunnel, browser, site[1]), _pump(tunnel, site[0], tunnel.browser))


async def _handshake(reader: StreamReader, writer: StreamWriter) -> tuple[str, int]:
    await reader.readexactly((await reader.readexactly(2))[1])
    _write(writer, NO_AUTHENTICATION)
    if await reader.readexactly(4) != CONNECT_BY_NAME:
        raise ConnectionAbortedError
    host = await reader.readexactly((await reader.readexactly(1))[0])
    return host.decode("ascii").strip("[]").lower(), int.from_bytes(await reader.readexactly(2))


async def _first_to_answer(ips: list[Ip], port: int) -> tuple[StreamReader, StreamWriter] | None:
    for ip in ips:
        with suppress(OSError):
            return await asyncio.wait_for(asyncio.open_connection(str(ip), port, limit=2**18), CONNECT_SECONDS)
    return None


async def _pump(tunnel: Tunnel, source: StreamReader, sink: StreamWriter) -> None:
    with suppress(OSError):
        while chunk := await source.read(2**18):
            tunnel.answered_at = time.monotonic() if sink is tunnel.browser else None
            _write(sink, chunk)
            await sink.drain()
    sink.close()


def _write(sink: StreamWriter, data: bytes) -> None:
    if not sink.is_closing():  # uvloop would raise. The next read or drain ends the tunnel.
        sink.write(data)
