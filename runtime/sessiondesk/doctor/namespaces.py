"""Faults inside the store, which show where the log has the final key (`namespace`) beside the one it was given."""

import re
from collections import defaultdict
from collections.abc import Iterator

from sessiondesk.doctor.keys import Key, Reach, is_placeholder
from sessiondesk.doctor.log import Caller
from sessiondesk.doctor.report import Cause, Fault, Side

_OPPOSITE = {"read": "write", "write": "read"}
_WORD = re.compile(r"[^\W_]+")


def namespace_faults(callers: list[Caller]) -> Iterator[tuple[Caller, Fault]]:
    callers = [caller for caller in callers if caller.namespace and caller.reach is Reach.SESSION]
    usage = _Usage(callers)
    faults = {caller: fault for caller in callers if (fault := usage.trespass(caller) or usage.collision(caller))}
    explained = {caller.key for caller in faults}
    yield from faults.items()
    for caller in callers:
        if caller.key not in explained and usage.diverges(caller):
            yield caller, Fault(Cause.KEY_MISMATCH, Side.BOTH, "")


class _Usage:
    """Which keys use which namespaces, for reads and for writes."""

    def __init__(self, callers: list[Caller]) -> None:
        self.keys: dict[tuple[str, str | None], dict[Key, None]] = defaultdict(dict)
        self.namespaces: dict[tuple[str, Key], set[str | None]] = defaultdict(set)
        for caller in callers:
            self.keys[caller.op, caller.namespace][caller.key] = None
            self.namespaces[caller.op, caller.key].add(caller.namespace)

    def trespass(self, caller: Caller) -> Fault | None:
        """The namespace is the home of exactly one other key."""
        owners = self.keys.get((_OPPOSITE[caller.op], caller.namespace), {})
        if len(owners) != 1 or caller.key in owners or _names(caller.namespace, caller.key):
            return None
        return Fault(Cause.WRONG_NAMESPACE, Side(caller.op), caller.key.differs_in(next(iter(owners))))

    def collision(self, caller: Caller) -> Fault | None:
        """Several keys become one namespace, so the part that tells them apart was lost on the way."""
        other = next((key for key in self.keys[caller.op, caller.namespace] if key != caller.key), None)
        if other is None or _names(caller.namespace, caller.key):
            return None
        filled_in = any(map(is_placeholder, _WORD.findall(caller.namespace or "")))
        cause = Cause.PLACEHOLDER_KEY if filled_in else Cause.MISSING_KEY
        return Fault(cause, Side(caller.op), caller.key.differs_in(other))

    def diverges(self, caller: Caller) -> bool:
        """The same key is written to one place and read from another."""
        opposite = self.namespaces.get((_OPPOSITE[caller.op], caller.key))
        return opposite is not None and opposite.isdisjoint(self.namespaces[caller.op, caller.key])


def _names(namespace: str | None, key: Key) -> bool:
    """Whether the namespace spells out every part of the key, which makes it that key's own."""
    words = _spaced(namespace or "")
    return all(_spaced(part) in words for part in key if part)


def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(text))} "
