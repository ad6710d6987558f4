"""Steps 2 to 4: the messages that reached more than one session, and why."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sessiondesk.doctor.key_checks import broken_part
from sessiondesk.doctor.keys import PARTS, Key, Reach
from sessiondesk.doctor.log import Caller, Log
from sessiondesk.doctor.report import Cause, Fault, Gap, Side


class Crossing(NamedTuple):
    fault: Fault
    msg_id: str
    callers: tuple[Caller, Caller]


class Crossings:
    def __init__(self, log: Log, key_faults: dict[Caller, Fault]) -> None:
        self.log, self.key_faults = log, key_faults
        self.gaps: set[Gap] = set()
        self.logs_writes = any(caller.op == "write" for caller in log.callers)
        self.last_read: dict[Key, int] = {}
        for caller in log.callers:
            if caller.op == "read":
                self.last_read[caller.key] = max(caller.calls[-1][0], self.last_read.get(caller.key, 0))

    def __iter__(self) -> Iterator[Crossing]:
        for msg_id, sightings in _contested(self.log.callers).items():
            yield from self._follow(msg_id, sightings)

    def _follow(self, msg_id: str, sightings: dict[Caller, int]) -> Iterator[Crossing]:
        """Compare each reader with the message's source: its writer, or else the reader with the narrowest scope."""
        writers = {(caller.key, caller.identity): caller for caller in sightings if caller.op == "write"}
        readers = [caller for caller in sightings if caller.op == "read"]
        source = min(writers.values() or readers, key=lambda caller: caller.reach)
        if any(not _meant(source, writer) for writer in writers.values()):
            self.gaps.add(Gap("ids_not_unique", "hit_msg_ids", blocks=True))
        side = self._side(source, sightings[source], readers)
        for reader in readers:
            if (reader.key, reader.identity) not in writers and (fault := self._judge(source, reader, side)):
                yield Crossing(fault, msg_id, (source, reader))

    def _side(self, source: Caller, line: int, readers: list[Caller]) -> Side:
        """A message that its writer gets back was filed correctly. One that only others get was not."""
        if any(reader.key == source.key for reader in readers):
            return Side.READ
        return Side.WRITE if self.last_read.get(source.key, 0) > line else Side.UNKNOWN

    def _judge(self, source: Caller, reader: Caller, side: Side) -> Fault | None:
        if _distance(source, reader) is Reach.SESSION:
            return None
        if source.op == "read":
            # The write may be older than the log. If so, sharing at a wide scope is neither proved nor ruled out.
            undecided = self.logs_writes and _meant(source, reader)
            self.gaps.add(Gap("no_writes", "op", blocks=undecided))
            if undecided:
                return None
        elif _meant(source, reader):
            return None
        return (
            self._key_fault(source, reader) or _scope_fault(source, reader) or self._store_fault(source, reader, side)
        )

    def _key_fault(self, *callers: Caller) -> Fault | None:
        faults = (self.key_faults.get(caller) or broken_part(caller, PARTS, self.log) for caller in callers)
        return next(filter(None, faults), None)

    def _store_fault(self, source: Caller, reader: Caller, side: Side) -> Fault:
        part = source.key.differs_in(reader.key)
        if source.scope is None or reader.scope is None:
            self.gaps.add(Gap("no_scope", "scope"))
        if source.key.session_id and source.key.session_id == reader.key.session_id:
            return Fault(Cause.REUSED_KEY, Side.BOTH, "session_id")
        if not (source.namespace and reader.namespace):
            self.gaps.add(Gap("no_namespace", "namespace"))
        if source.op == "read":
            return Fault(Cause.OVERLAP, Side.UNKNOWN, part)
        return Fault(Cause.WRONG_NAMESPACE if side is Side.WRITE else Cause.KEY_MISMATCH, side, part)


def _scope_fault(source: Caller, reader: Caller) -> Fault | None:
    wide = max(reader, source, key=lambda caller: caller.reach)
    if wide.reach is Reach.SESSION or wide.reach < Reach.between(source.key, reader.key):
        return None
    return Fault(Cause.WIDE_SCOPE, Side(wide.op), "")


def _distance(one: Caller, other: Caller) -> int:
    if one.identity and other.identity and one.identity != other.identity:
        return Reach.GLOBAL + 1  # No scope crosses identities.
    return Reach.between(one.key, other.key)


def _meant(one: Caller, other: Caller) -> bool:
    return min(one.reach, other.reach) >= _distance(one, other)


def _contested(callers: list[Caller]) -> dict[str, dict[Caller, int]]:
    """For each message that several sessions touched, the line on which each caller first did."""
    first: dict[str, Caller] = {}
    contested = set()
    for caller in callers:
        for msg_id in set(caller.msg_ids()):
            seen = first.setdefault(msg_id, caller)
            if seen is not caller and (seen.key != caller.key or seen.identity != caller.identity):
                contested.add(msg_id)
    sightings: dict[str, dict[Caller, int]] = defaultdict(dict)
    for caller in callers:
        if contested and not contested.isdisjoint(caller.msg_ids()):
            for line, _, msg_ids in caller.calls:
                for msg_id in filter(contested.__contains__, msg_ids):
                    sightings[msg_id].setdefault(caller, line)
    return sightings
