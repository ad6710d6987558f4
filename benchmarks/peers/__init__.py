"""The peers, seeded and served on loopback from .tools/peers."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx

from tests.support.tools import eventually, free_port

HERE = Path(__file__).parent
TOOLS = HERE.parents[1] / ".tools/peers"


@dataclass
class Peer:
    name: str
    folder: Path
    database_url: str
    port: int = field(default_factory=free_port)
    tokens: list[str] = field(default_factory=list)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def env(self) -> dict[str, str]:
        ours = {"PEER": self.name, "PEER_DATABASE_URL": self.database_url, "PYTHONPATH": str(HERE)}
        return {"PATH": os.environ["PATH"], "NODE_ENV": "production", **ours}

    def seed(self, total: int, each: int = 50) -> list[str]:
        """Add sessions, so many to a person. Return the last person's tokens."""
        if self.name == "better_auth":
            command = ["node", "better_auth.mjs", "seed", str(total)]
        else:
            command = [str(TOOLS / "env/bin/python"), "-m", "django_site", str(total), str(each)]
        return json.loads(subprocess.check_output(command, cwd=self.folder, env=self.env))

    def serve(self) -> "subprocess.Popen[bytes]":
        granian = ["--interface", "wsgi", "--no-log", "--blocking-threads", "1", "--port", str(self.port)]
        command = [str(TOOLS / "env/bin/granian"), *granian, "django_site:application"]
        if self.name == "better_auth":
            command = ["node", "better_auth.mjs", "serve", str(self.port)]
        return subprocess.Popen(command, cwd=self.folder, env=self.env)

    def answers(self) -> bool:
        with suppress(httpx.TransportError):
            return bool(httpx.get(self.url))
        return False


@contextmanager
def running_peer(name: str, folder: Path, *, database_url: str, sessions: int) -> Iterator[Peer]:
    subprocess.run([HERE / "install"], check=True)
    peer = Peer(name, folder / name, database_url)
    peer.folder.mkdir()
    # Node looks for packages beside the script.
    shutil.copy(HERE / "better_auth.mjs", peer.folder)
    (peer.folder / "node_modules").symlink_to(TOOLS / "node_modules")
    peer.tokens = peer.seed(sessions)
    with peer.serve() as process:
        try:
            eventually(peer.answers)
            yield peer
        finally:
            process.terminate()
