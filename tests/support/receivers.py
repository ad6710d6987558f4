"""A webhook receiver and an SMTP server, on loopback."""

import json
import ssl
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

from tests.support.tools import free_port


@dataclass
class Posted:
    path: str
    headers: dict
    body: bytes

    @property
    def message(self):
        return json.loads(self.body)


class Receiver(ThreadingHTTPServer):
    """Answers with `status`, and only while `answering` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.posts, self.status, self.answering = [], 204, threading.Event()
        self.answering.set()
        self.url = f"http://127.0.0.1:{self.server_port}"

    @property
    def types(self):
        return [each.message["type"] for each in self.posts]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.posts.append(Posted(self.path, dict(self.headers), body))
        self.server.answering.wait()
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *args):
        pass


@contextmanager
def receiving(certificate=None):
    with Receiver() as server:
        if certificate:
            tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            tls.load_cert_chain(certificate)
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.answering.set()
            server.shutdown()


class Mailbox:
    def __init__(self):
        self.port, self.mail, self.reply = free_port(), [], "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.reply.startswith("250"):
            self.mail.append(message_from_bytes(envelope.content, policy=policy.default))
        return self.reply


@contextmanager
def smtp_server():
    mailbox = Mailbox()
    server = Controller(mailbox, hostname="127.0.0.1", port=mailbox.port, server_hostname="localhost", ready_timeout=60)
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()
