"""What to paste after making a key. Each piece runs as it stands."""

import json
import shlex
import shutil
import sysconfig
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

FIRST_SESSION = """\
from sessiondesk import Desk

with Desk().task("Try the desk") as task:
    lease = task.lease("https://shop.example", identity="work")
    print(lease.whoami())
    input("The session is on your home page. Press Enter to end it.")"""


class Snippet(NamedTuple):
    label: str
    text: str


def snippets_for(key: str, *, management: bool = False) -> list[Snippet]:
    variables = {"SESSIONDESK_URL": settings.PUBLIC_URL, "SESSIONDESK_KEY": key}
    exports = "\n".join(f"export {name}={shlex.quote(value)}" for name, value in variables.items())
    if management:
        return [Snippet(_("In a terminal"), f"{exports}\n{shlex.quote(_command())} sessions")]
    server = {"command": _command(), "args": ["mcp"], "env": variables}
    return [
        Snippet(_("In a terminal"), exports),
        Snippet(_("Then, in Python"), FIRST_SESSION),
        Snippet(_("Or, in an MCP client's settings"), json.dumps({"mcpServers": {"sessiondesk": server}}, indent=2)),
    ]


def _command() -> str:
    """`make run` installs the command where no PATH leads. Its full path helps only a reader on this machine."""
    is_local = urlsplit(settings.PUBLIC_URL).hostname in {"127.0.0.1", "::1", "localhost"}
    if is_local and not shutil.which("sessiondesk"):
        return shutil.which("sessiondesk", path=sysconfig.get_path("scripts")) or "sessiondesk"
    return "sessiondesk"
