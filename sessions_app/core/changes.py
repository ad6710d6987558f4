"""A short-lived feed of which rows changed, from which every web process wakes its long polls."""

import time
from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import models, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from sessions_app.core.compiled import compiled
from sessions_app.core.inserts import insert
from sessions_app.core.transactions import writing

KEPT_FOR = timedelta(minutes=1)
GAP_SECONDS = 30
MOST_GAPS = 1000

# Sent after the commit. It carries nothing: it only saves a reader of the feed from waiting for its next look.
announced = Signal()


class Change(models.Model):
    at = models.DateTimeField(default=timezone.now)
    ids = models.TextField()


def announce(ids: Iterable[UUID | None]) -> None:
    """Wake whoever waits on one of these rows, once the current transaction commits."""
    if joined := " ".join({each.hex for each in ids if each}):
        insert(Change, [{"ids": joined}])
        transaction.on_commit(lambda: announced.send(Change), robust=True)


class Feed:
    """A reader's place in the feed. It begins with what is still kept, which at worst wakes a waiter for nothing."""

    def __init__(self) -> None:
        self._last = 0
        # PostgreSQL numbers rows before they commit, so a number that was passed over may yet appear.
        self._gaps: dict[int, float] = {}

    def read(self) -> set[str]:
        now = time.monotonic()
        self._gaps = {number: until for number, until in self._gaps.items() if until > now}
        rows = _after(number=self._last)
        if self._gaps:
            rows += Change.objects.filter(pk__in=self._gaps).values_list("id", "ids")
        for number, _ in rows:
            self._gaps.pop(number, None)
            if self._last:
                self._gaps |= dict.fromkeys(range(self._last + 1, number)[-MOST_GAPS:], now + GAP_SECONDS)
            self._last = max(self._last, number)
        return {each for _, ids in rows for each in ids.split()}


@compiled
def _after(*, number: int) -> QuerySet[Any, Any]:
    return Change.objects.filter(pk__gt=number).order_by("pk").values("id", "ids")


@writing()
def forget_changes() -> None:
    Change.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()
