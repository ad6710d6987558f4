"""End sessions: by id, or all of a site, a person or an agent."""

from __future__ import annotations

import argparse
import json
from typing import TYPE_CHECKING
from uuid import UUID

from sessiondesk.commands._remote import connect, parser_for, reporting_errors, say
from sessiondesk.errors import NotFound

if TYPE_CHECKING:
    from sessiondesk import Desk


def main(argv: list[str]) -> int:
    parser = parser_for("revoke", __doc__)
    parser.add_argument("ids", nargs="*", metavar="ID", help="sessions, as `sessiondesk sessions` lists them")
    parser.add_argument("--site", help="every session on this site")
    parser.add_argument("--person", metavar="EMAIL", help="every session of this person")
    parser.add_argument("--agent", help="every session of this agent, by name or id")
    parser.add_argument("--all", action="store_true", help="every session that the key may end")
    parser.add_argument("--json", action="store_true", help='print {"ended": N}')
    options = parser.parse_intermixed_args(argv)

    filters = [value for value in (options.site, options.person, options.agent) if value is not None]
    # An unset shell variable must not widen what is ended.
    if not all(value.strip() for value in [*options.ids, *filters]):
        parser.error("an id or a filter is empty")
    if [bool(options.ids), bool(filters), options.all].count(True) != 1:
        parser.error("give one of: ids; --site, --person or --agent; --all")
    return reporting_errors(lambda: _revoke(options))


def _revoke(options: argparse.Namespace) -> int:
    ids = dict.fromkeys(options.ids)
    with connect(options.url) as desk:
        ended = sum(_end(desk, each) for each in ids) if ids else _end_matching(desk, options)
    if not (ended or ids or options.all):
        say("No live session matches. Compare the spelling with `sessiondesk sessions`.")
    print(json.dumps({"ended": ended}) if options.json else f"Ended {ended} session{'' if ended == 1 else 's'}.")
    return 1 if ended < len(ids) else 0


def _end(desk: Desk, session_id: str) -> bool:
    """One mistyped id is reported, and does not keep the others alive."""
    try:
        desk.revoke(session_id)
    except NotFound:
        say(f"There is no session {session_id} that this key can end.")
        return False
    return True


def _end_matching(desk: Desk, options: argparse.Namespace) -> int:
    if options.agent is None or _is_id(options.agent):
        return desk.revoke_many(site=options.site, person=options.person, agent=options.agent, all=options.all)
    live = desk.sessions(site=options.site, person=options.person)
    return desk.revoke_many(ids=[each.id for each in live if each.agent.casefold() == options.agent.strip().casefold()])


def _is_id(text: str) -> bool:
    try:
        UUID(text)
    except ValueError:
        return False
    return True
