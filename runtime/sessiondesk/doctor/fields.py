"""What other stores call the fields of a record, and the values of `op` and `scope`."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from sessiondesk.doctor.keys import PARTS, Reach
from sessiondesk.doctor.lines import Unreadable
from sessiondesk.phrases import gettext_noop

NOT_MAPPED = gettext_noop("{} {} is none of {}; map it with --value")
NOT_A_PAIR = gettext_noop("{} should be two names joined by =, as in session_id=chat.")
NO_SUCH_FIELD = gettext_noop("{} is not a known field. Choose from: {}.")
NO_SUCH_VALUE = gettext_noop("{} is not a known op or scope. Choose from: {}.")
NO_SUCH_PART = gettext_noop("{} is not a known part that a store can do without. Choose from: {}.")

# Each field, then the names under which it is found without being asked. Case and punctuation do not count.
FIELDS = {
    "tenant_id": ("tenant", "org_id", "workspace_id"),
    "agent_id": ("agent", "assistant_id", "bot_id"),
    "session_id": ("session", "conversation_id"),
    "identity_id": (),
    "op": ("operation",),
    "scope": (),
    "namespace": ("store_key",),
    "req_id": ("request_id",),
    "hit_msg_ids": ("hit_ids", "hits"),
    "msg_ids": ("msg_id", "message_ids", "message_id", "written_msg_ids", "write_msg_id"),
}
OPS = {
    "read": ("get", "search", "query", "retrieve", "recall", "fetch", "list", "load"),
    "write": ("put", "add", "set", "save", "store", "insert", "append", "upsert", "update", "create"),
    "skip": ("delete", "remove", "clear", "expire"),
}
SCOPES = {
    "session": ("conversation", "thread"),
    "agent": ("assistant", "bot"),
    "tenant": ("org", "organization", "organisation", "workspace"),
    "global": ("all",),
}
ABSENT = object()

Record = dict[str, Any]


def fold(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


@dataclass(frozen=True)
class Dialect:
    """How one store's log differs from ours."""

    fields: Mapping[str, str] = field(default_factory=dict)  # ours -> theirs; dots lead into nested objects
    values: Mapping[str, str] = field(default_factory=dict)  # theirs -> ours, for `op` and `scope`
    without: frozenset[str] = frozenset()  # parts of the key that the store does not have

    def __post_init__(self) -> None:
        _require_among(self.fields, [*FIELDS, "ts"], NO_SUCH_FIELD)
        _require_among(self.values.values(), [*OPS, *SCOPES], NO_SUCH_VALUE)
        _require_among(self.without, PARTS[:2], NO_SUCH_PART)

    @classmethod
    def parse(cls, fields: Iterable[str], values: Iterable[str] = (), without: Iterable[str] = ()) -> "Dialect":
        """From `name=name` pairs, as people type them."""
        return cls(dict(map(_pair, fields)), dict(map(_pair, values)), frozenset(without))

    def op(self, value: str | None) -> str | None:
        return self._translate("op", value, OPS) if value else None

    def scope(self, value: str | None) -> Reach | None:
        return Reach[self._translate("scope", value, SCOPES).upper()] if value else None

    def _translate(self, name: str, value: str, known: Mapping[str, tuple[str, ...]]) -> str:
        word = self.values.get(value, value.lower())
        for ours, synonyms in known.items():
            if word == ours or word in synonyms:
                return ours
        raise Unreadable(NOT_MAPPED.format(name, repr(value[:30]), ", ".join(known)))

    def picker(self) -> Callable[[Record], list[Any] | None]:
        """A function from an object to its values in the order of FIELDS, or to None if it is no store call."""
        nested = {theirs: theirs.split(".") for theirs in self.fields.values() if "." in theirs}
        names_in = lru_cache(maxsize=1024)(self._names_in)

        def pick(record: Record) -> list[Any] | None:
            for name, path in nested.items():
                if (value := _dig(record, path)) is not ABSENT:
                    record[name] = value
            names = names_in(tuple(record))
            return names and [record.get(name, ABSENT) for name in names]  # type: ignore[arg-type]

        return pick

    def _names_in(self, present: tuple[str, ...]) -> list[str | None] | None:
        spelled = {fold(name): name for name in present}
        names = {ours: self._spelling(ours, spelled) for ours in FIELDS}
        is_call = names["hit_msg_ids"] or (names["op"] and any(names[name] for name in (*PARTS, "msg_ids")))
        return list(names.values()) if is_call else None

    def _spelling(self, ours: str, spelled: Mapping[str, str]) -> str | None:
        candidates = [self.fields[ours]] if ours in self.fields else [ours, *FIELDS[ours]]
        return next((spelled[name] for name in map(fold, candidates) if name in spelled), None)


def _pair(text: str) -> tuple[str, str]:
    left, _, right = map(str.strip, text.partition("="))
    if not (left and right):
        raise ValueError(NOT_A_PAIR.format(repr(text)))
    return left, right


def _dig(value: Any, path: list[str]) -> Any:
    for name in path:
        value = value.get(name, ABSENT) if isinstance(value, dict) else ABSENT
    return value


def _require_among(given: Iterable[str], known: Collection[str], refusal: str) -> None:
    for name in given:
        if name not in known:
            raise ValueError(refusal.format(repr(name), ", ".join(known)))
