"""List the sessions that a key may see."""

from __future__ import annotations

import argparse
import json
from datetime import datetime
from typing import TYPE_CHECKING

from sessiondesk.commands._remote import connect, parser_for, reporting_errors
from sessiondesk.terminal import table

if TYPE_CHECKING:
    from sessiondesk.client.records import Session

HEADINGS = ["ID", "SITE", "TASK", "IDENTITY", "PERSON", "AGENT", "STATUS"]


def main(argv: list[str]) -> int:
    parser = parser_for("sessions", __doc__)
    parser.add_argument("--state", type=str.lower, choices=["live", "ended", "all"], default="live")
    parser.add_argument("--site", help="only those on this site")
    parser.add_argument("--person", metavar="EMAIL", help="only this person's")
    parser.add_argument("--limit", type=_count, metavar="N", help="only the newest N")
    parser.add_argument("--json", action="store_true", help="print the API's own records, as one list")
    options = parser.parse_args(argv)
    return reporting_errors(lambda: _list(options))


def _list(options: argparse.Namespace) -> int:
    with connect(options.url) as desk:
        found = desk.sessions(state=options.state, site=options.site, person=options.person, limit=options.limit)
    if options.json:
        print(json.dumps(found), flush=True)
    elif found:
        print(table([HEADINGS, *map(_row, found)]), flush=True)
    else:
        print("No sessions." if options.state == "all" else f"No {options.state} sessions.")
    return 0


def _row(session: Session) -> list[str]:
    tasks = "; ".join(task["title"] for task in session.tasks)
    shortened = tasks if len(tasks) <= 40 else f"{tasks[:37]}..."
    return [session.id, session.site, shortened, session.identity, session.person, session.agent, _status(session)]


def _status(session: Session) -> str:
    if session.state == "ended":
        return f"ended, {session.verdict}"
    return f"live until {datetime.fromisoformat(session.expires_at).astimezone():%Y-%m-%d %H:%M %Z}"


def _count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number from 1 up")
    return int(text)
