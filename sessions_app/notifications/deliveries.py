"""A delivery's life: claimed, tried, and tried again later."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils import timezone

from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.batches import in_batches
from sessions_app.core.transactions import writing
from sessions_app.notifications.models import Delivery

State = Delivery.State

BACK_OFF = [timedelta(seconds=each) for each in (5, 30, 120, 600, 3600, 4 * 3600, 20 * 3600)]
CLAIMED_FOR = timedelta(minutes=2)  # A delivery whose sender died is due again after this.
KEPT_FOR = timedelta(days=30)


class Undelivered(Exception):
    """Why a message did not arrive, in words for the delivery log. They never quote the receiver's reply."""


def due() -> QuerySet[Delivery]:
    return Delivery.unscoped.filter(due_at__lte=timezone.now())


@writing()
def claim(deliveries: QuerySet[Delivery], *, most: int) -> list[Delivery]:
    """Take the oldest of these for one attempt, so that no other sender does."""
    claimed, now = list(deliveries.order_by("due_at", "id").select_for_update(skip_locked=True)[:most]), timezone.now()
    _rows(claimed).update(due_at=now + CLAIMED_FOR, tried_at=now, attempts=F("attempts") + 1)
    return claimed


@writing()
def settle(deliveries: Iterable[Delivery], state: State, result: str) -> None:
    _rows(deliveries).update(state=state, due_at=None, result=result)


@writing()
def try_later(deliveries: list[Delivery], reason: Undelivered) -> None:
    for earlier in {each.attempts for each in deliveries}:
        alike = [each for each in deliveries if each.attempts == earlier]
        if earlier < len(BACK_OFF):
            _rows(alike).filter(state=State.PENDING).update(
                due_at=timezone.now() + BACK_OFF[earlier], result=str(reason)
            )
        else:
            settle(alike, State.FAILED, str(reason))


@writing()
def send_again(*, actor: Actor, delivery_id: UUID) -> None:
    delivery = Delivery.find(actor, delivery_id)
    actor.require_admin()
    if _rows([delivery]).filter(state=State.FAILED).update(state=State.PENDING, due_at=timezone.now(), attempts=0):
        record("delivery.retried", delivery, actor=actor)


def forget_deliveries() -> None:
    in_batches(Delivery.unscoped.filter(created_at__lt=timezone.now() - KEPT_FOR), QuerySet.delete)


def _rows(deliveries: Iterable[Delivery]) -> QuerySet[Delivery]:
    return Delivery.unscoped.filter(pk__in=[each.pk for each in deliveries])
