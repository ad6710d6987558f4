"""Check live, with random markers, that a context store keeps sessions apart."""

import runpy
from typing import Any

from sessiondesk.commands._remote import parser_for, reporting_errors, say
from sessiondesk.doctor import Report, probe
from sessiondesk.doctor.desk import probe_desk
from sessiondesk.doctor.keys import PARTS
from sessiondesk.doctor.text import print_report


def main(argv: list[str]) -> int:
    parser = parser_for("probe", __doc__)
    add = parser.add_argument
    add(
        "adapter", nargs="?", help="a Python file with write(key, text) and read(key, query); default: the desk's notes"
    )
    add("--json", action="store_true", help="print the whole report as JSON")
    add("--settle", type=float, default=2, metavar="SECONDS", help="how long a write may take to become searchable")
    add("--without", action="append", default=[], choices=PARTS[:2], help="a part that the store's key does not have")
    options = parser.parse_args(argv)
    if options.adapter is None:
        return reporting_errors(lambda: print_report(probe_desk(options.url), as_json=options.json), status=2)
    try:
        report = _probe_adapter(options.adapter, without=options.without, settle=options.settle)
    except Exception as error:  # The adapter is the user's code, and exit code 1 must only ever mean cross-talk.
        say(f"{options.adapter}: {type(error).__name__}: {error}")
        return 2
    return print_report(report, as_json=options.json)


def _probe_adapter(path: str, **options: Any) -> Report:
    adapter = runpy.run_path(path)
    if not (callable(adapter.get("write")) and callable(adapter.get("read"))):
        raise ValueError("an adapter defines write(key, text) and read(key, query)")
    return probe(adapter["write"], adapter["read"], **options)
