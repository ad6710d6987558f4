"""A real desk with a throwaway data folder, set up through its own commands."""

import json
import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

SESSIONDESK = Path(sys.executable).with_name("sessiondesk")
TENANT, OWNER = "acme", "owner@example.com"
# Every other setting is left out, so that the demo can never reach a real desk's database.
KEPT_SETTINGS = {"SESSIONDESK_CHROMIUM"}


class Sandbox:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.password = secrets.token_urlsafe(12)
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name in KEPT_SETTINGS or not name.startswith(("SESSIONDESK_", "DJANGO_"))
        }
        self._environment = inherited | {"SESSIONDESK_DATA_DIR": str(folder), "SESSIONDESK_ENVIRONMENT": "sandbox"}

    def new_agent(self, name: str) -> str:
        printed = self._run("bootstrap", "--tenant", TENANT, "--email", OWNER, "--role", "admin", "--agent", name)
        return str(json.loads(printed)["agent_key"])

    def add_site(self, origin: str, recipe_text: str) -> None:
        recipe = self.folder / "shop.toml"
        recipe.write_text(recipe_text)
        self._run("site", "add", "--tenant", TENANT, origin, "--recipe", str(recipe))

    @contextmanager
    def serving(self, port: int) -> Iterator[str]:
        """The desk's address. It is kept out of the terminal's Ctrl-C, so that the agents can sign out first."""
        log, command = self.folder / "serve.log", [str(SESSIONDESK), "serve", "--port", str(port)]
        with (
            log.open("w") as out,
            subprocess.Popen(command, env=self._environment, stdout=out, stderr=out, start_new_session=True) as server,
        ):
            try:
                yield _address_when_ready(server, log)
            finally:
                server.terminate()

    def _run(self, *arguments: str) -> str:
        environment = self._environment | {"SESSIONDESK_PASSWORD": self.password}
        done = subprocess.run([SESSIONDESK, *arguments], env=environment, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"sessiondesk {arguments[0]} failed: {done.stderr}")
        return done.stdout


def _address_when_ready(server: subprocess.Popen[bytes], log: Path) -> str:
    while not (found := re.search(r" is at (\S+)/\n", log.read_text())):
        if server.poll() is not None:
            raise SystemExit(f"The desk did not start: {log.read_text()}")
        time.sleep(0.1)
    httpx.get(f"{found[1]}/healthz", timeout=60).raise_for_status()
    return found[1]
