import fcntl
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import TextIO

from django.conf import settings
from django.db import connections, transaction

_turn = threading.Lock()


@contextmanager
def writing() -> Iterator[None]:
    """One transaction, as a block or as a decorator. Make no network call inside it."""
    with one_write(), transaction.atomic():
        yield


def one_write() -> AbstractContextManager[None]:
    """For a single statement, which is a transaction by itself and so can save the two trips that frame one."""
    database = connections["default"]
    return _sqlite_turn() if database.vendor == "sqlite" and not database.in_atomic_block else nullcontext()


@contextmanager
def _sqlite_turn() -> Iterator[None]:
    """Queue for the single writer. SQLite's own waiting is a sleep and retry, which starves some writers."""
    with _turn:
        fcntl.flock(_lock_file(), fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(_lock_file(), fcntl.LOCK_UN)


@cache
def _lock_file() -> TextIO:
    return (settings.DATA_DIR / "write.lock").open("a")
