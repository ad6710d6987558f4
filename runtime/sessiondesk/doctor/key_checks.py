"""Step 1: what is wrong with a caller's key, whether or not a message has crossed yet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from sessiondesk.doctor.keys import PARTS, Key, Reach, is_placeholder
from sessiondesk.doctor.log import Caller, Log
from sessiondesk.doctor.namespaces import namespace_faults
from sessiondesk.doctor.report import Cause, Fault, Side

_LABEL = re.compile(r"^(tenant|agent|session|sess|sid)[\W_]+")


def key_faults(log: Log) -> dict[Caller, Fault]:
    """Each caller's first fault. A later check sees only the callers that passed the earlier ones."""
    faults = {caller: fault for caller in log.callers if (fault := broken_part(caller, caller.reach.parts, log))}
    for check in (_reused, _respelled, namespace_faults):
        faults.update(check([caller for caller in log.callers if caller not in faults]))
    return faults


def broken_part(caller: Caller, parts: Iterable[str], log: Log) -> Fault | None:
    for name, value in zip(parts, caller.key, strict=False):
        if not value and name not in log.unlogged_parts:
            return Fault(Cause.MISSING_KEY, Side(caller.op), name)
        if value and is_placeholder(value):
            return Fault(Cause.PLACEHOLDER_KEY, Side(caller.op), name)
    return None


def _reused(callers: list[Caller]) -> Iterator[tuple[Caller, Fault]]:
    known = [caller for caller in callers if caller.identity and caller.key.session_id]
    first = {caller.key: caller.identity for caller in known}
    reused = {caller.key for caller in known if caller.identity != first[caller.key]}
    return ((caller, Fault(Cause.REUSED_KEY, Side.BOTH, "session_id")) for caller in known if caller.key in reused)


def _respelled(callers: list[Caller]) -> Iterator[tuple[Caller, Fault]]:
    """A key that only writes and one that only reads, which differ in nothing but spelling."""
    keys = {op: {caller.key for caller in callers if caller.op == op} for op in ("read", "write")}
    one_sided = keys["read"] ^ keys["write"] if keys["read"] and keys["write"] else set()
    alike = defaultdict(list)
    for caller in callers:
        if caller.key in one_sided and caller.reach is Reach.SESSION:
            alike[_plain(caller.key)].append(caller)
    for group in alike.values():
        if other := next((caller for caller in group if caller.op != group[0].op), None):
            fault = Fault(Cause.KEY_MISMATCH, Side.BOTH, group[0].key.differs_in(other.key))
            yield from ((caller, fault) for caller in group)


def _plain(key: Key) -> tuple[str, ...]:
    """A key without case, labels, or wider parts joined in front: `Session:Ab` and `acme/bot/ab` are both `ab`."""
    plain: list[str] = []
    for name in PARTS:
        part = (getattr(key, name) or "").lower()
        for wider in plain:
            if part.startswith(wider) and part[len(wider) : len(wider) + 1] in (":", "/", "|"):
                part = part[len(wider) + 1 :]
        plain.append(_LABEL.sub("", part))
    return tuple(plain)
