"""The browser host that `serve` runs beside itself, as a child that cannot outlive it."""

import json
import logging
import socket
import subprocess
import sys
import threading
from dataclasses import asdict

from django.db import Error, connection

from dashboard.environment import number
from sessiondesk.addresses import Address
from sessiondesk.host.chromium import find_chromium
from sessiondesk.host.options import DEFAULT_CAPACITY, Options
from sessions_app.lifecycle import hosting
from sessions_app.sessions.hosts import issue_host_key

logger = logging.getLogger(__name__)

RESTART_SECONDS = 2


class LocalHost:
    def __init__(self, *, name: str, desk_url: str, chromium: list[str], capacity: int) -> None:
        self._name, self._desk_url, self._chromium, self._capacity = name, desk_url, chromium, capacity
        self._stopping = threading.Event()

    def start(self) -> None:
        self._spawn()
        self._keeper = threading.Thread(target=self._keep_running, name="local-host", daemon=True)
        self._keeper.start()

    def stop(self) -> None:
        """Call this while the API still answers, so that the host can report its last proofs."""
        self._stopping.set()
        self._process.terminate()
        self._keeper.join()

    def _spawn(self) -> None:
        """The desk opens the port and counts the host in, so that a lease can be given before it has started up."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            host, key = issue_host_key(self._name)
            url = f"ws://127.0.0.1:{listener.getsockname()[1]}"
            options = Options(self._desk_url, key, url, self._capacity, self._chromium)
            self._host = hosting.arrive(host, boot=options.boot, url=url, capacity=self._capacity)
            command = [sys.executable, "-P", "-m", "sessiondesk.host"]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()], start_new_session=True
            )
            assert self._process.stdin
            self._process.stdin.write(json.dumps({"options": asdict(options), "listener": listener.fileno()}).encode())
            self._process.stdin.write(b"\n")
            self._process.stdin.flush()

    def _keep_running(self) -> None:
        while not self._stopping.is_set():
            status = self._process.wait()
            try:
                hosting.lose_host(self._host)
                if not self._stopping.wait(RESTART_SECONDS):
                    logger.warning("The browser host stopped with status %s, and is started again", status)
                    self._spawn()
            except Error:
                connection.close()
                self._stopping.wait(RESTART_SECONDS)


def local_host(desk: socket.socket) -> LocalHost | None:
    """Start one for the desk that listens on this socket, unless it is switched off or there is no Chromium."""
    capacity = number("HOST_CAPACITY", DEFAULT_CAPACITY, least=0)
    if not capacity or (chromium := find_chromium()) is None:
        return None
    address, port = desk.getsockname()[:2]
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    # With the same name after a restart, the sessions that the last run left behind end at once.
    name, desk_url = f"{socket.gethostname():.50}:{port}", Address("http", address, port).origin
    host = LocalHost(name=name, desk_url=desk_url, chromium=chromium, capacity=capacity)
    host.start()
    return host
