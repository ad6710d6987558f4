"""An action's state machine. Every change of state goes through `move`."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Case, F, Q, QuerySet, Value, When
from django.utils import timezone

from sessions_app.actions.models import NOT_STARTED, UNRESOLVED, Action, Request, State
from sessions_app.audit.trail import record_each
from sessions_app.core.actors import Actor
from sessions_app.core.batches import in_batches
from sessions_app.core.changes import announce
from sessions_app.sessions.models import Lease
from sessions_app.tenants.people import lock_people

RESULT_WITHIN = timedelta(minutes=2)
CHECKED_WITHIN = timedelta(minutes=15)

# Each state, and the states from which it can be reached. Nothing leads back from `running`: a write runs once.
SOURCES: dict[State, tuple[State, ...]] = {
    State.AWAITING_APPROVAL: (State.APPROVED,),
    State.APPROVED: (State.AWAITING_APPROVAL,),
    State.REJECTED: NOT_STARTED,
    State.EXPIRED: NOT_STARTED,
    State.CANCELLED: NOT_STARTED,
    State.RUNNING: (State.APPROVED,),
    State.UNKNOWN: (State.RUNNING,),
    State.NEEDS_CHECKING: (State.UNKNOWN,),
    State.SUCCEEDED: UNRESOLVED,
    State.FAILED: UNRESOLVED,
}
# What a state becomes at its deadline.
LAPSES = {
    State.AWAITING_APPROVAL: State.EXPIRED,
    State.APPROVED: State.EXPIRED,
    State.RUNNING: State.UNKNOWN,
    State.UNKNOWN: State.NEEDS_CHECKING,
}
# What it becomes when the lease ends.
ORPHANED = {State.AWAITING_APPROVAL: State.CANCELLED, State.APPROVED: State.CANCELLED, State.RUNNING: State.UNKNOWN}
TIME_IN = {State.RUNNING: RESULT_WITHIN, State.UNKNOWN: CHECKED_WITHIN}


def with_current(actions: QuerySet[Action], now: datetime) -> QuerySet[Any]:
    """Add `current`: the state by the clock, which a stopped scheduler cannot hold back."""
    lease_ended = ~Lease.live(now, "lease__")
    lapsed = [When(state=old, deadline__lte=now, then=Value(new)) for old, new in LAPSES.items()]
    orphaned = [When(Q(state=old) & lease_ended, then=Value(new)) for old, new in ORPHANED.items()]
    return actions.annotate(current=Case(*lapsed, *orphaned, default=F("state")))  # type: ignore[no-redef]


def move(actions: QuerySet[Action], to: State, *, actor: Actor, **changes: Any) -> list[Action]:
    """Move those of the actions that can make this step, and return them. Call this holding their people's locks."""
    moved = list(actions.filter(state__in=SOURCES[to]))
    if not moved:
        return []
    changes.setdefault("deadline", timezone.now() + TIME_IN[to] if to in TIME_IN else None)
    Action.unscoped.filter(pk__in=[each.pk for each in moved], state__in=SOURCES[to]).update(state=to, **changes)
    if to in (State.REJECTED, State.EXPIRED, State.CANCELLED):
        refused = [each.lease_id for each in moved if each.kind == Request.JOIN_SESSION]
        Lease.unscoped.filter(pk__in=refused).update(dropped_at=timezone.now())
    for kind in {each.kind for each in moved}:
        record_each(f"action.{to}", [each for each in moved if each.kind == kind], actor=actor, kind=kind)
    # A write of unknown result holds up its whole kind, so its end concerns every queue of the identity.
    freed = [each.identity_id for each in moved if each.state in (State.UNKNOWN, State.NEEDS_CHECKING)]
    announce([*(each.pk for each in moved), *(each.queue_id for each in moved), *freed])
    return moved


def orphan(actions: QuerySet[Action], *, actor: Actor) -> None:
    """Settle the actions of leases that have ended."""
    _apply(ORPHANED, actions.filter(deadline__isnull=False), actor)


def lapse_actions() -> None:
    in_batches(Action.unscoped.filter(deadline__lte=timezone.now()), _lapse)


def _lapse(due: QuerySet[Action]) -> None:
    lock_people(due.values_list("owner_id", flat=True))
    _apply(LAPSES, due, Actor.desk())


def _apply(table: dict[State, State], actions: QuerySet[Action], actor: Actor) -> None:
    for state in table.keys() & set(actions.values_list("state", flat=True)):
        move(actions.filter(state=state), table[State(state)], actor=actor)
