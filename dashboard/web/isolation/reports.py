"""The doctor's report, in the reader's language."""

from django.utils.translation import gettext

from sessiondesk.doctor import Finding, Report, Verdict, wording
from sessiondesk.doctor.text import abridged

TONES = {Verdict.CLEAN: "good", Verdict.CROSS_TALK: "danger", Verdict.UNDECIDABLE: "warning"}


def shown(report: Report) -> dict[str, object]:
    return {
        "report": report,
        "verdict": gettext(wording.VERDICTS[report.verdict]),
        "tone": TONES[report.verdict],
        "findings": [_finding(finding) for finding in report.findings],
        "gaps": [gettext(wording.GAPS[gap.code]) % {"field": gap.field} for gap in report.gaps],
    }


def _finding(finding: Finding) -> dict[str, object]:
    summary, remedy = map(gettext, wording.CAUSES[finding.cause])
    return {
        **{name: abridged(getattr(finding, name)) for name in ("keys", "namespaces", "req_ids", "msg_ids")},
        "cause": finding.cause,
        "part": finding.part,
        "step": finding.cause.step,
        "check": gettext(wording.STEPS[finding.cause.step]),
        "side": gettext(wording.SIDES[finding.side]),
        "summary": summary,
        "remedy": remedy,
    }
