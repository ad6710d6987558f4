"""Throwaway PostgreSQL and Redis servers on loopback, which a test can kill and start again."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest
from redis import Redis, RedisError

from tests.support.tools import eventually, free_port, require

ON_SERVICES = bool(os.environ.get("SESSIONDESK_TEST_DATABASE_URL"))


class Service:
    user, stop_signal = None, signal.SIGTERM

    def __init__(self):
        self.port = free_port()

    def __enter__(self):
        # Not under pytest's folders, which only their owner can enter.
        self.folder = Path(tempfile.mkdtemp(prefix="sessiondesk-service-"))
        self.prepare()
        return self.start()

    def __exit__(self, *error):
        self.process.send_signal(self.stop_signal)
        self.process.wait(30)
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        log = self.folder / "log"
        with log.open("a") as out:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, user=self.user, stdout=out, stderr=out)
        eventually(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, log.read_text()
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()


class PostgresServer(Service):
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    stop_signal = signal.SIGQUIT  # On SIGTERM it would wait for its clients.

    def __init__(self):
        super().__init__()
        self.programs = Path(require("initdb")).resolve().parent
        self.url = f"postgres://desk@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        command = [self.programs / "initdb", "-D", "data", "-U", "desk", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self):
        return [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True

    def new_database(self):
        name = f"desk_{secrets.token_hex(4)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.url.removesuffix('postgres')}{name}"

    def kill(self):
        """The server and each of its children, so that none of them writes anything on the way out."""
        with psycopg.connect(self.url) as connection:
            children = [pid for (pid,) in connection.execute("SELECT pid FROM pg_stat_activity")]
        super().kill()
        for pid in children:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def start(self):
        def started():
            # After a kill it refuses to start until the last of its old children has gone.
            try:
                return Service.start(self)
            except AssertionError as error:
                if "still in use" not in str(error)[-500:]:
                    raise

        return eventually(started)


class RedisServer(Service):
    def __init__(self):
        super().__init__()
        self.program = require("redis-server")
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        with suppress(RedisError), Redis.from_url(self.url) as client:
            return client.ping()


@pytest.fixture(scope="session")
def postgres():
    with PostgresServer() as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with RedisServer() as server:
        yield server
