"""The host's one port. Agents come with a lease's secret address, and the desk with a ticket."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from socket import socket as Socket
from typing import TYPE_CHECKING
from urllib.parse import unquote
from weakref import WeakKeyDictionary

from websockets import ConnectionClosed, Headers, Request, Response
from websockets.asyncio.server import Server, ServerConnection, serve

from sessiondesk.host import tickets, viewer
from sessiondesk.host.cdp import CdpError
from sessiondesk.host.session import HostedSession
from sessiondesk.host.work import LeaseSpec

if TYPE_CHECKING:
    from sessiondesk.host.service import Host

MAX_MESSAGE_BYTES = 96 * 2**20
UNKNOWN_LEASE = "This address belongs to no live lease. It has ended, or resuming its task replaced it.\n"

# At lower levels the library logs paths and messages, and so secrets.
quiet = logging.getLogger("sessiondesk.host.sockets")
quiet.setLevel(logging.CRITICAL)


class Door:
    def __init__(self, host: "Host") -> None:
        self._host = host
        self._admitted: WeakKeyDictionary[ServerConnection, Callable[[], Awaitable[None]]] = WeakKeyDictionary()

    async def open(self, listener: Socket) -> Server:
        return await serve(
            self._serve,
            sock=listener,
            process_request=self._admit,
            compression=None,
            max_size=MAX_MESSAGE_BYTES,
            open_timeout=60,
            ping_timeout=None,  # An agent that thinks in a blocking call answers no pings.
            close_timeout=1,
            server_header=None,
            logger=quiet,
        )

    async def _serve(self, socket: ServerConnection) -> None:
        with suppress(ConnectionClosed, CdpError):
            await self._admitted.pop(socket)()

    async def _admit(self, socket: ServerConnection, request: Request) -> Response | None:
        match request.path.rstrip("/").split("/")[1:]:
            case ["cdp", secret, *rest]:
                return await self._admit_agent(socket, secret, rest)
            case ["view", session, name, subject] if self._has_ticket(request) and session in self._host.sessions:
                return await self._admit_viewer(socket, self._host.sessions[session], name, subject)
        return _not_found()

    async def _admit_agent(self, socket: ServerConnection, secret: str, rest: list[str]) -> Response | None:
        found = await self._host.lease_with(hashlib.sha256(secret.encode()).hexdigest())
        if found is None:
            return socket.respond(HTTPStatus.UNAUTHORIZED, UNKNOWN_LEASE)
        session, lease = found
        await session.ready.wait()
        if not session.started:
            return socket.respond(HTTPStatus.SERVICE_UNAVAILABLE, "The browser did not start. See the host's log.\n")
        if rest:
            return await asyncio.to_thread(_downloads, session, lease, rest)
        self._admitted[socket] = partial(session.serve, socket, lease)
        return None

    async def _admit_viewer(
        self, socket: ServerConnection, session: HostedSession, name: str, subject: str
    ) -> Response | None:
        if name in viewer.SOCKETS and session.started:
            self._admitted[socket] = partial(viewer.SOCKETS[name], session, subject, socket)
            return None
        content = await viewer.PAGES[name](session, subject) if name in viewer.PAGES else None
        return _content(*content) if content else _not_found()

    def _has_ticket(self, request: Request) -> bool:
        ticket = "".join(request.headers.get_all("Authorization")).removeprefix("Bearer ")
        return tickets.is_valid(ticket, self._host.ticket_key, request.path)


def _downloads(session: HostedSession, lease: LeaseSpec, path: list[str]) -> Response:
    files = {file.name: file for file in session.browser.folders.of(lease.id).iterdir() if not file.is_symlink()}
    match path:
        case ["files"]:
            return _content("application/json", json.dumps(sorted(files)).encode())
        case ["files", name] if unquote(name) in files:
            return _content("application/octet-stream", files[unquote(name)].read_bytes())
    return _not_found()


def _content(content_type: str, body: bytes, status: HTTPStatus = HTTPStatus.OK) -> Response:
    headers = {"Content-Type": content_type, "Content-Length": str(len(body)), "Cache-Control": "no-store"}
    return Response(status.value, status.phrase, Headers(headers | {"Connection": "close"}), body)


def _not_found() -> Response:
    return _content("text/plain", b"There is nothing here.\n", HTTPStatus.NOT_FOUND)
