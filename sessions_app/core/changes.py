"""A short-lived feed of which rows changed, from which every web process wakes its long polls."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.db import models, transaction
from django.dispatch import Signal
from django.utils import timezone

from sessions_app.core.inserts import insert
from sessions_app.core.transactions import writing

KEPT_FOR = timedelta(minutes=5)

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


@writing()
def forget_changes() -> None:
    Change.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()
