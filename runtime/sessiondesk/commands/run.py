"""Run an unmodified agent in a hosted browser, and end its session however it ends."""

from __future__ import annotations

import argparse
import os
import shutil
from typing import TYPE_CHECKING

from sessiondesk import child
from sessiondesk.commands._remote import connect, parser_for, reporting_errors, say

if TYPE_CHECKING:
    from sessiondesk import Lease, Task
    from sessiondesk.client.records import Session

USAGE = "%(prog)s --site SITE --identity NAME --task TITLE [options] -- COMMAND ... {cdp_url}"
# As `env` and `timeout` have them, so that they cannot be taken for the command's own.
DESK_FAILED, CANNOT_RUN, NOT_FOUND = 125, 126, 127


def main(argv: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    options.command = options.command[1:] if options.command[:1] == ["--"] else options.command
    if not options.command:
        parser.error("name the command to run, after --")
    if options.reported and any("{cdp_url}" in word for word in options.command):
        parser.error("a reported session has no {cdp_url}")
    if not shutil.which(options.command[0]):
        say(f"There is no command {options.command[0]} to run.")
        return NOT_FOUND
    return reporting_errors(lambda: _run(options), status=DESK_FAILED)


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("run", __doc__, USAGE)
    parser.add_argument("--site", required=True, help="the site to work on")
    parser.add_argument("--identity", required=True, metavar="NAME", help="whose login it is, such as work")
    parser.add_argument("--task", required=True, metavar="TITLE", help="what the person sees this session is for")
    parser.add_argument("--may", action="extend", type=_kinds, metavar="KIND", help="a kind of write it may ask for")
    parser.add_argument("--site-tenant", metavar="NAME", help="the organisation to act as on the site")
    parser.add_argument("--person", metavar="EMAIL", help="for a service agent, whom it acts for")
    parser.add_argument("--shared", action="store_true", help="use the identity's shared login, and leave it open")
    parser.add_argument("--reported", action="store_true", help="the command brings its own browser")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="{cdp_url} in it becomes the browser's address")
    return parser


def _kinds(text: str) -> list[str]:
    return [kind.strip() for kind in text.split(",") if kind.strip()]


def _run(options: argparse.Namespace) -> int:
    child.exit_on_signals()
    with connect(options.url) as desk:
        with desk.task(options.task, person=options.person, traceparent=os.environ.get("TRACEPARENT")) as task:
            lease = _lease(task, options)
            status = _execute(options.command, lease)
            task.outcome = "succeeded" if status == 0 else "cancelled" if status > 128 else "failed"
        child.exit_on_signals()
        # The command's status stands even if the desk has gone: its work was done, and must not be run again.
        reporting_errors(lambda: _show(lease.receipt(timeout=15)))
    return status


def _lease(task: Task, options: argparse.Namespace) -> Lease:
    return task.lease(
        options.site,
        identity=options.identity,
        mode="shared" if options.shared else "isolated",
        site_tenant=options.site_tenant,
        may=options.may,
        hosted=not options.reported,
        on_wait=lambda action: say(f"Waiting for approval to join the shared login: {action.approval_url}"),
    )


def _execute(command: list[str], lease: Lease) -> int:
    # The command gets this one lease, and not the key that could open others.
    environment = {name: value for name, value in os.environ.items() if name != "SESSIONDESK_KEY"} | {
        "SESSIONDESK_CDP_URL": lease.cdp_url or "",
        "SESSIONDESK_LEASE_TOKEN": lease.token,
        "TRACEPARENT": lease.task.traceparent or "",
    }
    try:
        return child.run([word.replace("{cdp_url}", lease.cdp_url or "") for word in command], environment)
    except OSError as error:
        say(f"Cannot run {command[0]}: {error.strerror}.")
        return CANNOT_RUN


def _show(session: Session) -> int:
    if session.state == "live":
        say(f"The session on {session.site} is still open, until {session.expires_at}.")
    else:
        say(f"The session on {session.site} has ended. Verdict: {session.verdict}. {session.receipt}")
    return 0
