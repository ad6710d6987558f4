"""The key of a context store, and how far each scope reaches from it."""

from enum import IntEnum
from typing import NamedTuple

PARTS = ("tenant_id", "agent_id", "session_id")
PLACEHOLDERS = frozenset(
    {"default", "unknown", "null", "none", "nil", "undefined", "n/a", "-", "00000000-0000-0000-0000-000000000000"}
)


class Key(NamedTuple):
    """Whose context a call is for. In a log, a part is None when its field is absent and "" when it is empty."""

    tenant_id: str | None
    agent_id: str | None
    session_id: str | None

    def __str__(self) -> str:
        return "/".join(part or "(missing)" for part in self)

    def differs_in(self, other: "Key") -> str:
        """The widest part in which two keys differ, or "" if they are equal."""
        return next((name for name, mine, theirs in zip(PARTS, self, other, strict=True) if mine != theirs), "")


class Reach(IntEnum):
    """Scopes, narrowest first."""

    SESSION = 0
    AGENT = 1
    TENANT = 2
    GLOBAL = 3

    @property
    def parts(self) -> tuple[str, ...]:
        """The parts of the key that a call at this scope cannot do without."""
        return PARTS[: len(PARTS) - self]

    @classmethod
    def between(cls, one: Key, other: Key) -> "Reach":
        """The narrowest scope that holds both keys."""
        return _SPANNING[one.differs_in(other)]


_SPANNING = {"": Reach.SESSION, "session_id": Reach.AGENT, "agent_id": Reach.TENANT, "tenant_id": Reach.GLOBAL}


def is_placeholder(part: str) -> bool:
    return part.strip().lower() in PLACEHOLDERS
