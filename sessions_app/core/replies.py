"""Replies kept for a day, so that a request sent again with the same Idempotency-Key is done once."""

from datetime import timedelta
from typing import Any

from django.db import models
from django.db.models import QuerySet
from django.utils import timezone

from sessions_app.core.batches import in_batches
from sessions_app.core.compiled import compiled_update
from sessions_app.core.inserts import insert

KEPT_FOR = timedelta(days=1)


class KeptReply(models.Model):
    key = models.CharField(max_length=64, primary_key=True)  # A digest of the caller's token and its key.
    request = models.CharField(max_length=64)  # A fingerprint.
    status = models.PositiveSmallIntegerField(default=0)
    body = models.BinaryField(default=b"")
    at = models.DateTimeField(default=timezone.now, db_index=True)


def claim_key(key: str, *, request: str) -> KeptReply | None:
    """The earlier request with this key, if any. A duplicate that arrives at the same moment waits here for it."""
    first = insert(KeptReply, [{"key": key, "request": request}], skip_duplicates=True)
    return None if first else KeptReply.objects.get(key=key)


@compiled_update
def keep_reply(*, key: str, status: int, body: bytes) -> tuple[QuerySet[KeptReply], dict[str, Any]]:
    return KeptReply.objects.filter(key=key), {"status": status, "body": body}


def release_key(key: str) -> None:
    KeptReply.objects.filter(key=key).delete()


def forget_replies() -> None:
    in_batches(KeptReply.objects.filter(at__lt=timezone.now() - KEPT_FOR), QuerySet.delete)
