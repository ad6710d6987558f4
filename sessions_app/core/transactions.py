import fcntl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TextIO

from django.conf import settings
from django.db import connections, transaction

_turn = threading.Lock()


@contextmanager
def writing() -> Iterator[None]:
    """One transaction, as a block or as a decorator. Make no network call inside it."""
    database = connections["default"]
    if database.vendor != "sqlite" or database.in_atomic_block:
        with transaction.atomic():
            yield
    else:
        with _sqlite_turn(), transaction.atomic():
            yield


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
