"""A task's beginning and end. At its end its isolated sessions end, and it lets go of shared ones."""

from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from sessions_app.actions.states import orphan
from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.batches import in_batches
from sessions_app.core.changes import announce
from sessions_app.core.transactions import writing
from sessions_app.evidence.raw import keep_raw
from sessions_app.lifecycle.ending import end_sessions, expire
from sessions_app.recovery.heartbeat import ABANDONED_AFTER, interrupted
from sessions_app.sessions.models import EndReason, Mode, Session, Task, Verdict
from sessions_app.sessions.tasks import locked_task, start_task
from sessions_app.sessions.verdicts import set_verdict
from sessions_app.tenants.people import lock_people


@writing()
def begin_task(*, actor: Actor, title: str, instruction: str = "", person: str = "", traceparent: str = "") -> Task:
    task = start_task(actor=actor, title=title, instruction=instruction, person=person, traceparent=traceparent)
    if instruction:
        keep_raw([("", "instruction", instruction)], tenant_id=task.tenant_id, task_id=task.pk)
    return task


@writing()
def finish_task(*, actor: Actor, task_id: UUID, outcome: Task.State) -> Task:
    """The agent's last word on a task. The first outcome stands."""
    task = locked_task(actor, task_id)
    _close(task, outcome, EndReason.TASK_FINISHED, actor)
    unconfirmed = Session.unscoped.filter(task=task, mode=Mode.ISOLATED, host=None, verdict=Verdict.PENDING)
    for session in unconfirmed:  # A proof may still follow, so this does not use up the holder's one answer.
        set_verdict(session, Verdict.UNVERIFIABLE, actor=actor, proved=False)
    return task


@writing()
def stop_task(*, actor: Actor, task_id: UUID) -> Task:
    task = locked_task(actor, task_id)
    actor.require_person()
    _close(task, Task.State.STOPPED, EndReason.TASK_STOPPED, actor)
    return task


def abandon_tasks() -> None:
    """Close the tasks whose agents never came back. Their unresolved actions stay, for their people to settle."""
    in_batches(Task.unscoped.filter(interrupted(timezone.now(), longer_than=ABANDONED_AFTER)), _abandon)


def _abandon(silent: QuerySet[Task]) -> None:
    lock_people(silent.values_list("owner_id", flat=True))
    for task in silent:
        _close(task, Task.State.ABANDONED, EndReason.TASK_ABANDONED, Actor.desk())


def _close(task: Task, state: Task.State, reason: EndReason, actor: Actor) -> None:
    if task.state != Task.State.RUNNING:
        return
    task.state, task.finished_at = state, timezone.now()
    task.save(update_fields=["state", "finished_at"])
    record(f"task.{state}", task, actor=actor)

    isolated = Session.unscoped.filter(task=task, mode=Mode.ISOLATED)
    end_sessions(isolated, actor=actor, reason=reason)
    expire(isolated)

    held = task.leases.filter(dropped_at=None, session__ended_at=None)
    announce([each for pair in held.values_list("pk", "session__host_id") for each in pair])
    held.update(dropped_at=task.finished_at)
    orphan(task.actions.all(), actor=actor)
