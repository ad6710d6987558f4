"""Counts by the hour, for the admins' overview. Jobs keep them, so the page costs the same however many rows there are.

A session counts in the hour in which it started. Older hours seldom change, and are counted again less often.
"""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import models
from django.db.models import Count, Q
from django.utils import timezone

from sessions_app.actions.models import Action
from sessions_app.core.ids import first_id_at
from sessions_app.core.scoping import TenantRow
from sessions_app.core.transactions import writing
from sessions_app.sessions.models import Session, Verdict

HOUR = timedelta(hours=1)
KEPT_DAYS = 31

SESSION_COUNTS = {
    "sessions": Count("id"),
    "ended": Count("ended_at"),
    "verified": Count("id", filter=Q(verdict=Verdict.VERIFIED_GONE)),
    "verified_by_host": Count("id", filter=Q(verdict=Verdict.VERIFIED_GONE, host__isnull=False)),
    "still_valid": Count("id", filter=Q(verdict=Verdict.STILL_VALID)),
}
COUNTS = [*SESSION_COUNTS, "denials"]


class Tally(TenantRow):
    hour = models.DateTimeField()
    sessions = models.PositiveIntegerField(default=0)
    ended = models.PositiveIntegerField(default=0)
    verified = models.PositiveIntegerField(default=0)
    verified_by_host = models.PositiveIntegerField(default=0)
    still_valid = models.PositiveIntegerField(default=0)
    denials = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "hour"], name="one_tally_per_hour")]


def tally_last_hours() -> None:
    _recount(hours=2)


def tally_last_day() -> None:
    _recount(hours=24)


def tally_last_month() -> None:
    _recount(hours=KEPT_DAYS * 24)
    with writing():
        Tally.unscoped.filter(hour__lt=timezone.now() - timedelta(days=KEPT_DAYS)).delete()


def _recount(*, hours: int) -> None:
    latest = timezone.now().astimezone(UTC).replace(minute=0, second=0, microsecond=0)
    tallies = [tally for back in range(hours) for tally in _tallies_of(latest - back * HOUR)]
    if tallies:
        with writing():
            Tally.unscoped.bulk_create(
                tallies, update_conflicts=True, unique_fields=["tenant", "hour"], update_fields=COUNTS
            )


def _tallies_of(hour: datetime) -> list[Tally]:
    within = Q(pk__gte=first_id_at(hour), pk__lt=first_id_at(hour + HOUR))
    sessions = Session.unscoped.filter(within).values("tenant_id").annotate(**SESSION_COUNTS)
    denials = Action.unscoped.filter(within, tier="denied").values("tenant_id").annotate(denials=Count("id"))
    counts: defaultdict[UUID, dict[str, Any]] = defaultdict(dict)
    for row in [*sessions, *denials]:
        counts[row["tenant_id"]].update(row)
    return [Tally(hour=hour, **each) for _, each in sorted(counts.items())]
