"""Find out why one session of a context store reads another's messages, from its log or by probing it live."""

from sessiondesk.doctor.diagnosis import diagnose
from sessiondesk.doctor.fields import Dialect
from sessiondesk.doctor.keys import Key
from sessiondesk.doctor.log import Log, read_log
from sessiondesk.doctor.probing import Traced, assert_isolated, probe
from sessiondesk.doctor.report import Cause, Finding, Report, Side, Verdict

__all__ = [
    "Cause",
    "Dialect",
    "Finding",
    "Key",
    "Log",
    "Report",
    "Side",
    "Traced",
    "Verdict",
    "assert_isolated",
    "diagnose",
    "probe",
    "read_log",
]
