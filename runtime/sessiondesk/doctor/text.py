"""A report for a terminal."""

import json
from collections.abc import Iterator, Sequence

from sessiondesk.doctor import wording
from sessiondesk.doctor.report import Finding, Report
from sessiondesk.terminal import printable

SHOWN = 6


def as_text(report: Report) -> str:
    return "\n".join(_lines(report))


def print_report(report: Report, *, as_json: bool) -> int:
    """Print a report, and return the exit code that goes with it."""
    print(json.dumps(report.as_json(), indent=2) if as_json else as_text(report))
    return report.verdict.exit_code


def abridged(values: Sequence[object]) -> str:
    more = f", … (+{len(values) - SHOWN:,})" if len(values) > SHOWN else ""
    return ", ".join(printable(str(value)[:200]) for value in values[:SHOWN]) + more


def _lines(report: Report) -> Iterator[str]:
    yield wording.VERDICTS[report.verdict]
    yield f"Calls: {report.records:,}. Sessions: {report.sessions:,}."
    for finding in report.findings:
        yield from _finding(finding)
    if report.unreadable:
        yield from ("", f"Lines that could not be read: {report.unreadable_count:,}")
        yield from (f"  line {line}: {reason}" for line, reason in report.unreadable[: SHOWN * 2])
    if report.gaps:
        yield from ("", "What this cannot tell")
        yield from (f"  {gap.advice}" for gap in report.gaps)


def _finding(finding: Finding) -> Iterator[str]:
    summary, remedy = wording.CAUSES[finding.cause]
    step = finding.cause.step
    yield from ("", f"Step {step}, {wording.STEPS[step].lower()}: {finding.cause}", f"  {summary}")
    facts = {
        "Part": finding.part,
        "At fault": wording.SIDES[finding.side],
        "Keys": abridged(finding.keys),
        "Namespaces": abridged(finding.namespaces),
        "Requests": abridged(finding.req_ids),
        "Messages": abridged(finding.msg_ids),
        "Repair": remedy,
    }
    yield from (f"  {label:<11}{value}" for label, value in facts.items() if value)
