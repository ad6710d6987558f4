"""The real `sessiondesk serve`, in a process of its own."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from tests.support.services import ON_SERVICES
from tests.support.tools import PASSWORD, eventually, free_port

SESSIONDESK = str(Path(sys.executable).with_name("sessiondesk"))


class Server:
    """Keywords become SESSIONDESK_* variables. Two servers given one folder share a desk."""

    def __init__(self, folder, *, command=SESSIONDESK, **settings):
        self.folder, self.command, self.port = Path(folder), command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / f"serve-{self.port}.log"
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("SESSIONDESK_", "DJANGO_"))
        }
        settings = {"data_dir": self.folder / "data", "environment": "sandbox", "password": PASSWORD, **settings}
        self.env = inherited | {f"SESSIONDESK_{name.upper()}": str(value) for name, value in settings.items()}

    def run(self, *args, check=True):
        done = subprocess.run([self.command, *args], env=self.env, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0 or not check, done.stderr
        return done

    def bootstrap(self, email="owner@example.com", tenant="acme", role="member"):
        """A new agent key. The person's password is PASSWORD."""
        printed = self.run("bootstrap", "--tenant", tenant, "--email", email, "--role", role).stdout
        return json.loads(printed)["agent_key"]

    def start(self):
        with self.log.open("a") as log:
            command = [self.command, "serve", "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=log, stderr=log)
        eventually(self._ready, limit=120)
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def start_worker(self):
        with (self.folder / "worker.log").open("a") as log:
            return subprocess.Popen([self.command, "worker"], env=self.env, cwd=self.folder, stdout=log, stderr=log)

    def api(self, token):
        return httpx.Client(base_url=f"{self.url}/api/v1", headers={"Authorization": f"Bearer {token}"}, timeout=70)

    def _ready(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz").status_code == 200


@contextmanager
def serving(folder, **settings):
    """With a `redis_url`, a worker runs too."""
    server = Server(folder, **settings)
    with ExitStack() as running:
        if "redis_url" in settings:
            worker = running.enter_context(server.start_worker())
            running.callback(worker.terminate)
        running.callback(server.stop)
        yield server.start()


@pytest.fixture(scope="session")
def desk_server(request, tmp_path_factory):
    """Shared by the whole run, so give each test module a tenant and people of its own."""
    settings = {}
    if ON_SERVICES:
        postgres, redis = map(request.getfixturevalue, ("postgres", "redis"))
        settings = {"database_url": postgres.new_database(), "redis_url": redis.url}
    with serving(tmp_path_factory.mktemp("desk"), **settings) as server:
        yield server
