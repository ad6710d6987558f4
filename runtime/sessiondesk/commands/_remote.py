"""What the commands that call a desk have in common."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from sessiondesk.errors import DeskError
from sessiondesk.terminal import printable

if TYPE_CHECKING:
    from sessiondesk import Desk


def parser_for(name: str, description: str | None, usage: str | None = None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"sessiondesk {name}",
        usage=usage,
        description=description,
        epilog="The key comes from SESSIONDESK_KEY, never from an argument, which other users of a machine can read.",
        allow_abbrev=False,
    )
    parser.add_argument("--url", help="the desk's address (default: SESSIONDESK_URL)")
    return parser


def connect(url: str | None) -> Desk:
    # Where click and rich are installed, httpx loads them for a command line of its own: a third of our start-up.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    from sessiondesk import Desk

    return Desk(url)


def reporting_errors(command: Callable[[], int], *, status: int = 1) -> int:
    try:
        return command()
    except DeskError as error:
        say(f"{error} ({error.code})")
        return status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `sessiondesk sessions | head`
        sys.stdout = None
        return 141


def say(message: str) -> None:
    print(f"sessiondesk: {printable(message)}", file=sys.stderr, flush=True)
