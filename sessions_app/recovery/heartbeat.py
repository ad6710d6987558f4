"""Signs of life from a task, and what a long silence costs it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from sessions_app.actions.approvals import void_approvals
from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.transactions import writing
from sessions_app.recovery.usual_beats import UsualBeats
from sessions_app.sessions.holders import Holder, holder_of_lease
from sessions_app.sessions.models import Task
from sessions_app.sessions.tasks import locked_task

INTERRUPTED_AFTER = timedelta(minutes=2)
ABANDONED_AFTER = timedelta(days=7)
# Calls closer together than this count as one, so that reading rarely writes.
BEAT = timedelta(seconds=15)

usual_beats = UsualBeats(INTERRUPTED_AFTER)


@dataclass(frozen=True)
class Terms:
    """What a write needs after a silence of up to this long. Reads go on while the session is live."""

    silence: timedelta
    name: str
    voids_approvals: bool = False
    needs_sign_in: bool = False


REAUTHENTICATION = (
    Terms(timedelta(minutes=5), "whoami"),
    Terms(timedelta(minutes=30), "confirm", voids_approvals=True),
    Terms(timedelta.max, "sign_in", voids_approvals=True, needs_sign_in=True),
)


def interrupted(now: datetime, *, longer_than: timedelta = INTERRUPTED_AFTER) -> Q:
    return Q(state=Task.State.RUNNING, seen_at__lt=now - longer_than)


def is_interrupted(task: Task) -> bool:
    return task.state == Task.State.RUNNING and timezone.now() - task.seen_at > INTERRUPTED_AFTER


def beat_for(holder: Holder) -> Holder:
    if _can_wait(holder.task_id, holder.seen_at):
        return holder
    beat(actor=holder.actor, task_id=holder.task_id)
    return holder_of_lease(holder.lease_id)


def beat_if_due(actor: Actor, task: Task) -> None:
    if task.state == Task.State.RUNNING and not _can_wait(task.pk, task.seen_at):
        beat(actor=actor, task_id=task.pk)


def _can_wait(task_id: UUID, seen_at: datetime) -> bool:
    silence = timezone.now() - seen_at
    return silence < BEAT or usual_beats.took(task_id, silence)


@writing()
def beat(*, actor: Actor, task_id: UUID, resuming: bool = False) -> Terms | None:
    """Every call after an interruption comes through here, so an agent cannot hide a silence by not calling resume."""
    task, now = locked_task(actor, task_id), timezone.now()
    if task.state != Task.State.RUNNING:
        return None
    terms = _return(task, actor, now) if resuming or is_interrupted(task) else None
    task.seen_at = now
    task.save(update_fields=["seen_at", "returns", "sign_in_after"])
    return terms


def _return(task: Task, actor: Actor, now: datetime) -> Terms:
    silence = now - task.seen_at
    terms = next(terms for terms in REAUTHENTICATION if silence <= terms.silence)
    task.returns += 1
    if terms.voids_approvals:
        void_approvals(task, actor=actor)
    if terms.needs_sign_in:
        task.sign_in_after = now
    record("task.resumed", task, actor=actor, silent_seconds=int(silence.total_seconds()), terms=terms.name)
    return terms
