"""A task's story in order of time: its steps, its actions, and what people and the desk did about them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from sessions_app.actions.kinds import Tier
from sessions_app.actions.models import Action
from sessions_app.actions.states import with_current
from sessions_app.audit.models import AuditEvent
from sessions_app.core.actors import Actor
from sessions_app.evidence.models import Step
from sessions_app.evidence.reading import Place, beyond
from sessions_app.sessions.models import Mode, Task


@dataclass(frozen=True, slots=True)
class Lane:
    """A window. Actions that name none share the lane of their lease that has no name."""

    lease_id: UUID
    name: str


@dataclass(frozen=True, slots=True)
class Entry:
    place: Place
    row: Step | Action | AuditEvent
    lane: Lane | None = None
    action: Action | None = None  # The row itself, or the action that an event speaks of.


def entries(
    actor: Actor, task: Task, *, place: Place | None, backwards: bool, limit: int, only: Lane | None = None
) -> list[Entry]:
    """The nearest entries after a place, or before it. Each source gives at most `limit`, whatever the task's size."""

    def nearest(rows: QuerySet[Any], time: str) -> QuerySet[Any]:
        return beyond(rows, place, backwards=backwards, time=time)[:limit]

    steps = Step.visible_to(actor).filter(task=task).select_related("window")
    actions = with_current(Action.visible_to(actor).filter(task=task), timezone.now())
    if only:
        steps = steps.filter(window__lease_id=only.lease_id, window__name=only.name)
        actions = actions.filter(lease_id=only.lease_id, window=only.name)
    events = list(nearest(_events(actor, task), "at"))
    subjects = actions.in_bulk([event.subject_id for event in events if event.event.startswith("action.")])
    found = [
        *(Entry(Place(s.at, s.pk), s, Lane(s.window.lease_id, s.window.name)) for s in nearest(steps, "at")),
        *(_entry(a, a.created_at, a) for a in nearest(actions, "created_at")),
        *(_entry(e, e.at, subjects.get(e.subject_id)) for e in events),
    ]
    return sorted(found, key=lambda entry: entry.place, reverse=backwards)[:limit]


def _entry(row: Action | AuditEvent, at: datetime, action: Action | None) -> Entry:
    return Entry(Place(at, row.pk), row, Lane(action.lease_id, action.window) if action else None, action)


def _events(actor: Actor, task: Task) -> QuerySet[AuditEvent]:
    """Whoever may read the task may read these, except its agent, to which the audit trail is closed."""
    if actor.is_agent:
        return AuditEvent.unscoped.none()
    itself = Task.visible_to(actor).filter(pk=task.pk).values("pk")
    subjects = itself.union(task.leases.values("session_id"), task.actions.filter(tier=Tier.SERIAL).values("pk"))
    events = AuditEvent.unscoped.filter(subject_id__in=subjects, at__gte=task.created_at)
    if task.finished_at:  # A shared login goes on without the task.
        shared = task.leases.filter(session__mode=Mode.SHARED).values("session_id")
        events = events.exclude(subject_id__in=shared, at__gt=task.finished_at)
    # An action's own entry says that it was asked for, and each task's joining is part of its own story.
    return events.exclude(event="action.awaiting_approval", detail__has_key="site").exclude(
        Q(event="session.joined") & ~Q(detail__task=str(task.pk))
    )
