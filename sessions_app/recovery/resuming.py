"""Coming back after a crash."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from sessions_app.actions.kinds import Tier
from sessions_app.actions.models import NOT_STARTED, UNRESOLVED, Action, Request, State
from sessions_app.actions.states import move, with_current
from sessions_app.core.actors import Actor
from sessions_app.core.transactions import writing
from sessions_app.recovery.checkpoints import last_checkpoint
from sessions_app.recovery.heartbeat import REAUTHENTICATION, Terms, beat
from sessions_app.sessions.leases import IssuedLease, issue
from sessions_app.sessions.models import Lease, Task

LAST_DONE = 100


@dataclass(frozen=True, slots=True)
class Resumed:
    task: Task
    terms: Terms
    needs_sign_in: bool
    checkpoint: dict[str, Any] | None
    done: list[Action]
    unresolved: list[Action]
    waiting: list[Action]
    leases: list[IssuedLease]


@writing()
def resume(*, actor: Actor, task_id: UUID) -> Resumed:
    """Also for a task that is over: it gets no lease, but can still learn what to look up and report."""
    terms = beat(actor=actor, task_id=task_id, resuming=True) or REAUTHENTICATION[0]
    task, now = Task.find(actor, task_id), timezone.now()
    writes = task.actions.filter(tier=Tier.SERIAL)
    # Nobody is left to report these. As `unknown` they also hold up the same order under another name.
    move(writes, State.UNKNOWN, actor=actor)
    writes.filter(state__in=NOT_STARTED).update(left_behind=True)

    current = with_current(writes, now).select_related("session__site").order_by("pk")
    live = task.leases.filter(Lease.live(now)).select_related("session__host").order_by("pk")
    return Resumed(
        task=task,
        terms=terms,
        needs_sign_in=_awaits_sign_in(task, writes),
        checkpoint=last_checkpoint(task),
        # A crash can fall between reporting a result and saving the checkpoint that says so.
        done=list(current.filter(state=State.SUCCEEDED).exclude(kind__in=Request.values).reverse()[:LAST_DONE])[::-1],
        unresolved=list(current.filter(state__in=UNRESOLVED)),
        waiting=list(current.filter(current__in=NOT_STARTED)),
        # New tokens, so that the old process is shut out if it was only stalled.
        leases=[issue(lease) for lease in live],
    )


def _awaits_sign_in(task: Task, writes: QuerySet[Action]) -> bool:
    """An approval since the long silence shows that the person has signed in again."""
    if task.sign_in_after is None:
        return False
    return not writes.filter(decided_at__gt=task.sign_in_after).exclude(state=State.REJECTED).exists()
