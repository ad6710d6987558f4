"""The `sessiondesk` command: the runtime's own commands, and the server's where it is installed."""

import ast
import difflib
import importlib
import sys
from pathlib import Path
from typing import Any

COMMANDS = Path(__file__).parent / "commands"


def main() -> int:
    name, *argv = sys.argv[1:] or ["--help"]
    if name in _commands_in(COMMANDS):
        return int(importlib.import_module(f"sessiondesk.commands.{name.replace('-', '_')}").main(argv))

    known = _commands_in(COMMANDS)
    for server in _servers():
        known |= _commands_in(server.COMMANDS)
        if name in known:
            server.run(["sessiondesk", name.replace("-", "_"), *argv])
            return 0

    if name in ("-h", "--help", "help"):
        print(_usage(known))
        return 0
    hint = "".join(f" Did you mean {match}?" for match in difflib.get_close_matches(name, known, n=1))
    print(f"sessiondesk: there is no command {name!r} here.{hint}\n\n{_usage(known)}", file=sys.stderr)
    return 2


def _servers() -> list[Any]:
    from importlib.metadata import entry_points  # Slow to import, and the agent's commands never need it.

    return [entry.load() for entry in entry_points(group="sessiondesk.commands")]


def _commands_in(folder: Path) -> dict[str, Path]:
    return {path.stem.replace("_", "-"): path for path in folder.glob("[!_]*.py")}


def _usage(commands: dict[str, Path]) -> str:
    width = max(map(len, commands)) + 2
    rows = [f"  {name:<{width}}{_summary(path)}" for name, path in sorted(commands.items())]
    return "\n".join(["usage: sessiondesk COMMAND [--help]", "", *rows])


def _summary(path: Path) -> str:
    """Read the docstring without importing the module, whose extra may not be installed."""
    return (ast.get_docstring(ast.parse(path.read_bytes())) or "").partition("\n")[0]
