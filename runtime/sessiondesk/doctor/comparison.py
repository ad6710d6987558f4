"""Two sessions' requests, for reading side by side."""

from dataclasses import dataclass
from typing import NamedTuple

from sessiondesk.doctor.keys import PARTS, Key, is_placeholder
from sessiondesk.doctor.log import Caller, Log
from sessiondesk.doctor.report import Report
from sessiondesk.doctor.text import abridged

MOST_REQUESTS = 25


class Session(NamedTuple):
    key: Key
    identity: str | None

    @classmethod
    def of(cls, caller: Caller) -> "Session":
        return cls(caller.key, caller.identity)


class Cell(NamedTuple):
    value: str
    mark: str  # "missing", "placeholder", "equal" or ""


class Request(NamedTuple):
    line: int
    req_id: str
    op: str
    scope: str
    shared: str  # Message ids that the other session touched too.
    own: str


class Column(NamedTuple):
    requests: list[Request]
    total: int


@dataclass(frozen=True)
class Comparison:
    parts: dict[str, tuple[Cell, Cell]]
    columns: list[Column]


def sessions_in(log: Log, report: Report) -> list[Session]:
    """The most telling first: two that touched the first message of the first finding, then the latest."""
    keys = {key for finding in report.findings[:1] for key in finding.keys}
    msg_ids = {msg_id for finding in report.findings[:1] for msg_id in finding.msg_ids[:1]}

    def rank(caller: Caller) -> tuple[bool, bool, int]:
        involved = caller.key in keys
        crossed = involved and not msg_ids.isdisjoint(caller.msg_ids())
        return not crossed, not involved, caller.calls[0][0] if crossed else -caller.calls[-1][0]

    return list(dict.fromkeys(map(Session.of, sorted(log.callers, key=rank))))


def compare(log: Log, one: Session, other: Session) -> Comparison:
    sides = [[caller for caller in log.callers if Session.of(caller) == session] for session in (one, other)]
    shared = set.intersection(*({msg_id for caller in side for msg_id in caller.msg_ids()} for side in sides))
    parts = zip(PARTS, one.key, other.key, strict=True)
    return Comparison(
        parts={name: (_cell(mine, theirs), _cell(theirs, mine)) for name, mine, theirs in parts},
        columns=[_column(side, shared) for side in sides],
    )


def _cell(value: str | None, opposite: str | None) -> Cell:
    if not value:
        return Cell("", "missing")
    return Cell(abridged([value]), "placeholder" if is_placeholder(value) else "equal" if value == opposite else "")


def _column(callers: list[Caller], shared: set[str]) -> Column:
    """In the log's order. Of too many, those with a shared message are kept, then the latest."""
    requests = [
        Request(
            line,
            abridged([req_id]),
            caller.op,
            "" if caller.scope is None else caller.scope.name.lower(),
            shared=abridged([msg_id for msg_id in msg_ids if msg_id in shared]),
            own=abridged([msg_id for msg_id in msg_ids if msg_id not in shared]),
        )
        for caller in callers
        for line, req_id, msg_ids in caller.calls
    ]
    requests.sort(key=lambda request: (not request.shared, -request.line))
    return Column(sorted(requests[:MOST_REQUESTS]), len(requests))
