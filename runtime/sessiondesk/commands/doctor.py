"""Find why sessions of a context store read each other's messages, from its request log."""

import argparse
import sys
from contextlib import nullcontext

from sessiondesk.doctor import Dialect, diagnose, read_log
from sessiondesk.doctor.fields import FIELDS
from sessiondesk.doctor.text import print_report

EPILOG = f"Fields: {', '.join(FIELDS)}. Exits 0 if clean, 1 on cross-talk, 2 if unreadable or undecidable."


def main(argv: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    try:
        dialect = Dialect.parse(options.field, options.value, options.without)
    except ValueError as error:
        parser.error(str(error))
    try:
        with nullcontext(sys.stdin.buffer) if options.log == "-" else open(options.log, "rb") as source:
            log = read_log(source, dialect, None if options.quiet else _show_progress)
    except OSError as error:
        print(f"Cannot read {options.log}: {error.strerror}", file=sys.stderr)
        return 2
    return print_report(diagnose(log), as_json=options.json)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="sessiondesk doctor", description=__doc__, epilog=EPILOG)
    add = parser.add_argument
    add("log", nargs="?", default="-", help="a file with one object per call; - or nothing for standard input")
    add("--json", action="store_true", help="print the whole report as JSON")
    add("--field", action="append", default=[], metavar="OURS=THEIRS", help="a field's name, as in session_id=ctx.chat")
    add("--value", action="append", default=[], metavar="THEIRS=OURS", help="an op or scope, as in lookup=read")
    add("--without", action="append", default=[], metavar="PART", help="the store has no tenant_id, or no agent_id")
    add("--quiet", action="store_true", help="show no progress")
    return parser


def _show_progress(lines: int) -> None:
    print(f"{lines:,} lines read", end="\r" if sys.stderr.isatty() else "\n", file=sys.stderr, flush=True)
