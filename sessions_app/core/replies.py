"""Replies kept for a day, so that a request sent again with the same Idempotency-Key is done once."""

from datetime import timedelta

from django.db import models
from django.db.models import QuerySet
from django.utils import timezone

from sessions_app.core.batches import in_batches

KEPT_FOR = timedelta(days=1)


class KeptReply(models.Model):
    key = models.CharField(max_length=64, primary_key=True)  # A digest of the caller's token and its key.
    request = models.CharField(max_length=64)  # A fingerprint.
    status = models.PositiveSmallIntegerField(default=0)
    body = models.BinaryField(default=b"")
    at = models.DateTimeField(default=timezone.now, db_index=True)


def forget_replies() -> None:
    in_batches(KeptReply.objects.filter(at__lt=timezone.now() - KEPT_FOR), QuerySet.delete)
