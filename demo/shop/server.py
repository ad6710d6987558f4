"""Serves an app on loopback from a thread, with keep-alive and optional TLS."""

import socket
import ssl
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self

from .web import App, Request, Response

MAX_BODY = 1_000_000


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, app: App, *, host: str = "127.0.0.1", port: int = 0, tls: Path | None = None) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.app = app
        self.url = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(tls)
            # The handshake is left to the connection's thread, so an idle preconnect blocks nobody.
            self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: socket.socket | tuple[bytes, socket.socket], client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # Browsers hang up all the time.
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def answer(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > MAX_BODY:
            self.send_error(413)
        else:
            self.send(self.server.app(Request(self.command, self.path, self.headers, self.rfile.read(int(length)))))

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = answer

    def send(self, response: Response) -> None:
        body = response.body.encode()
        self.send_response(response.status)
        usual = {"Content-Type": f"{response.content_type}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (usual | response.headers).items():
            self.send_header(name, value)
        for cookie in response.cookies:
            self.send_header("Set-Cookie", cookie)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """The log of writes is the shop's only log."""
