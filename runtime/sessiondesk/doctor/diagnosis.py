"""The checks in their fixed order. Narrowing a scope hides a broken key, so keys are always blamed first."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from sessiondesk.doctor.crossings import Crossings
from sessiondesk.doctor.key_checks import key_faults
from sessiondesk.doctor.keys import PARTS
from sessiondesk.doctor.log import Caller, Log
from sessiondesk.doctor.report import Cause, Finding, Gap, Report, Side


@dataclass
class _Evidence:
    sides: set[Side] = field(default_factory=set)
    at_fault: set[Caller] = field(default_factory=set)  # Every call of these counts.
    crossed: dict[Caller, set[str]] = field(default_factory=lambda: defaultdict(set))  # Only calls with these ids do.

    @property
    def side(self) -> Side:
        known = self.sides - {Side.UNKNOWN}
        return Side.BOTH if len(known) > 1 else next(iter(known), Side.UNKNOWN)

    def finding(self, cause: Cause, part: str) -> Finding:
        callers = sorted({*self.at_fault, *self.crossed}, key=lambda caller: caller.calls[0])
        calls = sorted(
            call
            for caller in callers
            for call in caller.calls
            if caller in self.at_fault or not self.crossed[caller].isdisjoint(call[2])
        )
        crossed = set().union(*self.crossed.values())
        msg_ids = (msg_id for call in calls for msg_id in call[2] if not crossed or msg_id in crossed)
        return Finding(
            cause,
            self.side,
            part,
            keys=list(dict.fromkeys(caller.key for caller in callers)),
            req_ids=list(dict.fromkeys(call[1] for call in calls)),
            msg_ids=list(dict.fromkeys(msg_ids)),
            namespaces=list(dict.fromkeys(caller.namespace for caller in callers if caller.namespace)),
        )


def diagnose(log: Log) -> Report:
    faults = key_faults(log)
    crossings = Crossings(log, faults)
    evidence: dict[tuple[Cause, str], _Evidence] = defaultdict(_Evidence)
    for caller, (cause, side, part) in faults.items():
        evidence[cause, part].sides.add(side)
        evidence[cause, part].at_fault.add(caller)
    for (cause, side, part), msg_id, callers in crossings:
        evidence[cause, part].sides.add(side)
        for caller in callers:
            evidence[cause, part].crossed[caller].add(msg_id)
    order = sorted(evidence, key=lambda fault: (list(Cause).index(fault[0]), fault[1]))
    sessions = len({caller.key for caller in log.callers})
    return Report(
        findings=[evidence[fault].finding(*fault) for fault in order],
        gaps=_without_repeats([*_gaps(log, sessions), *crossings.gaps]),
        records=sum(len(caller.calls) for caller in log.callers),
        sessions=sessions,
        unreadable=log.unreadable,
        unreadable_count=log.unreadable_count,
    )


def _gaps(log: Log, sessions: int) -> Iterator[Gap]:
    if not log.callers:
        yield Gap("no_records", blocks=True)
        return
    for part in PARTS:
        if part in log.unlogged_parts - log.dialect.without:
            yield Gap("no_part", part, blocks=True)
    readers = [caller for caller in log.callers if caller.op == "read"]
    if not readers:
        yield Gap("no_reads", "hit_msg_ids", blocks=True)
    elif not any(caller.namespace or any(caller.msg_ids()) for caller in readers):
        yield Gap("no_namespace", "namespace")  # Reads that never find anything may be looking in the wrong place.
    if log.calls_without_ids["read"] or log.calls_without_ids["write"]:
        yield Gap("no_ids", "hit_msg_ids", blocks=True)
    if sessions == 1 and "session_id" not in log.unlogged_parts:
        yield Gap("one_session")


def _without_repeats(gaps: list[Gap]) -> list[Gap]:
    """Blocking gaps first. Of two that differ only in that, the blocking one stays."""
    strongest = {(gap.code, gap.field): gap for gap in sorted(gaps)}
    return sorted(strongest.values(), key=lambda gap: not gap.blocks)
