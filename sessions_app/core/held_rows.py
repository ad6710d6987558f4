"""Rows that must be on disk before a reply leaves, but that nothing in the request reads again.

A server can hold them, and commit those of many requests at once. Without one they are stored on the spot.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import connections
from django.db.models import Model

from sessions_app.core.inserts import insert, is_one_statement
from sessions_app.core.transactions import one_write, writing

HeldRows = list[tuple[type[Model], dict[str, Any]]]

_held: ContextVar[HeldRows | None] = ContextVar("held", default=None)


def store_before_reply(model: type[Model], row: dict[str, Any]) -> None:
    held = _held.get()
    if held is None or connections["default"].in_atomic_block:
        store([(model, row)])
    else:
        held.append((model, row))


@contextmanager
def holding() -> Iterator[HeldRows]:
    """The caller must `store` these before it replies."""
    held: HeldRows = []
    outer = _held.set(held)
    try:
        yield held
    finally:
        _held.reset(outer)


def store(held: HeldRows) -> None:
    alike = defaultdict(list)
    for model, row in held:
        alike[model, tuple(row)].append(row)
    for (model, _), rows in alike.items():
        with one_write() if is_one_statement(rows) else writing():
            insert(model, rows)
