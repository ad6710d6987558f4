"""A store's request log, read once and grouped by who made each call."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from sys import intern
from typing import IO, Any, NamedTuple

from sessiondesk.doctor.fields import ABSENT, Dialect, Record
from sessiondesk.doctor.keys import PARTS, Key, Reach
from sessiondesk.doctor.lines import Unreadable, numbered_lines, objects_in
from sessiondesk.phrases import gettext_noop

PROGRESS_EVERY = 100_000
MAX_UNREADABLE_LISTED = 1_000

# Line, request id, message ids. A plain tuple, because a log holds millions.
Call = tuple[int, str, tuple[str, ...]]


class BadLine(NamedTuple):
    line: int
    reason: str


@dataclass(eq=False)
class Caller:
    """The calls that agree in everything but their request and message ids."""

    key: Key
    identity: str | None
    op: str
    scope: Reach | None
    namespace: str | None
    calls: list[Call] = field(default_factory=list)

    @property
    def reach(self) -> Reach:
        return self.scope or Reach.SESSION

    def msg_ids(self) -> Iterable[str]:
        return chain.from_iterable([call[2] for call in self.calls])


class Log:
    def __init__(self, dialect: Dialect | None = None) -> None:
        self.dialect = dialect or Dialect()
        self.unreadable: list[BadLine] = []
        self.unreadable_count = 0
        self.calls_without_ids = {"read": 0, "write": 0, "skip": 0}
        self._pick = self.dialect.picker()
        self._callers: dict[tuple[Any, ...], Caller] = {}

    @cached_property
    def callers(self) -> list[Caller]:
        return [caller for caller in self._callers.values() if caller.calls and caller.op != "skip"]

    @cached_property
    def unlogged_parts(self) -> set[str]:
        """Parts of the key that no record has. They may be missing from the log only, so they prove no fault."""
        return {name for at, name in enumerate(PARTS) if all(caller.key[at] is None for caller in self.callers)}

    def add(self, line: int, record: Record) -> None:
        if (values := self._pick(record)) is None:
            return
        *who, req_id, hits, written = values
        try:
            caller = self._callers[tuple(who)]
        except KeyError:
            caller = self._callers[tuple(who)] = self._new_caller(who)
        except TypeError:
            raise Unreadable(gettext_noop("a key, op, scope or namespace is a list or an object")) from None
        ids = written if hits is ABSENT or (caller.op == "write" and written and written is not ABSENT) else hits
        if ids is ABSENT:
            self.calls_without_ids[caller.op] += 1
        caller.calls.append((line, str(req_id) if req_id and req_id is not ABSENT else f"line {line}", _ids(ids)))

    def reject(self, line: int, reason: str) -> None:
        self.unreadable_count += 1
        if len(self.unreadable) < MAX_UNREADABLE_LISTED:
            self.unreadable.append(BadLine(line, reason))

    def _new_caller(self, who: list[Any]) -> Caller:
        tenant, agent, session, identity, op, scope, namespace = map(_text, who)
        op = self.dialect.op(op) or "read"
        return Caller(Key(tenant, agent, session), identity, op, self.dialect.scope(scope), namespace)


def read_log(source: IO[bytes], dialect: Dialect | None = None, progress: Callable[[int], None] | None = None) -> Log:
    log = Log(dialect)
    for number, line in numbered_lines(source):
        try:
            for record in objects_in(line):
                log.add(number, record)
        except Unreadable as error:
            log.reject(number, str(error))
        if progress and number % PROGRESS_EVERY == 0:
            progress(number)
    return log


def _text(value: Any) -> str | None:
    return None if value is ABSENT else intern(str(value or "").strip())


def _ids(value: Any) -> tuple[str, ...]:
    if type(value) is list:
        try:
            return tuple(map(intern, value))
        except TypeError:
            return tuple(_id(item) for item in value if item is not None)
    if isinstance(value, str):
        return tuple(intern(part) for piece in value.strip("[]").split(",") if (part := piece.strip(" \"'")))
    return () if value is ABSENT or value is None else (_id(value),)


def _id(item: Any) -> str:
    found = item.get("msg_id", item.get("id")) if isinstance(item, dict) else item
    if not isinstance(found, str):
        raise Unreadable(gettext_noop("message ids must be text, numbers, or objects with an id"))
    return intern(found)
