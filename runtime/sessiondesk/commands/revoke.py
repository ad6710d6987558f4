"""End sessions: by id, or all of a site, a person or an agent."""

import argparse
import json

from sessiondesk.commands._remote import parser_for, reporting_errors

FILTERS = ("site", "person", "agent")


def main(argv: list[str]) -> int:
    parser = parser_for("revoke", __doc__)
    parser.add_argument("ids", nargs="*", metavar="ID", help="sessions, as `sessiondesk sessions` lists them")
    parser.add_argument("--site", help="every session on this site")
    parser.add_argument("--person", metavar="EMAIL", help="every session of this person")
    parser.add_argument("--agent", help="every session of this agent")
    parser.add_argument("--all", action="store_true", help="every session that the key may end")
    parser.add_argument("--json", action="store_true", help='print {"ended": N}')
    options = parser.parse_intermixed_args(argv)

    filters = {name: value for name in FILTERS if (value := getattr(options, name)) is not None}
    # An unset shell variable must not widen what is ended.
    if not all(value.strip() for value in [*options.ids, *filters.values()]):
        parser.error("an id or a filter is empty")
    if [bool(options.ids), bool(filters), options.all].count(True) != 1:
        parser.error("give one of: ids; --site, --person or --agent; --all")
    return reporting_errors(lambda: _revoke(options, filters))


def _revoke(options: argparse.Namespace, filters: dict[str, str]) -> int:
    from sessiondesk import Desk

    with Desk(options.url) as desk:
        ended = desk.revoke_many(ids=[each.strip() for each in options.ids] or None, all=options.all, **filters)
    print(json.dumps({"ended": ended}) if options.json else f"Ended {ended} session{'' if ended == 1 else 's'}.")
    return 0
