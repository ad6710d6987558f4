"""Lists of sessions, newest first, as plain rows."""

from collections import defaultdict
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet
from django.utils import timezone

from sessions_app.core.actors import Actor
from sessions_app.core.compiled import compiled
from sessions_app.sessions.models import Lease, Mode, Session

PAGE = 50


def matching(
    actor: Actor, *, origin: str | None = None, email: str | None = None, agent_id: UUID | None = None
) -> QuerySet[Session]:
    """The sessions that the actor sees, narrowed by site, person, or an agent that holds or held them."""
    sessions = Session.visible_to(actor)
    if origin is not None:
        sessions = sessions.filter(Session.on_site(actor, origin))
    if email is not None:
        sessions = sessions.filter(owner__email=email)
    return sessions if agent_id is None else sessions.filter(Session.held_by(agent_id))


@compiled
def session_rows(
    *,
    actor: Actor,
    now: datetime,
    live: bool | None = None,
    session_id: UUID | None = None,
    origin: str | None = None,
    email: str | None = None,
    after: UUID | None = None,
) -> QuerySet[Any, Any]:
    """One page and one row more, which shows whether another page follows."""
    sessions = matching(actor, origin=origin, email=email)
    if live is not None:
        sessions = sessions.filter(Session.live(now) if live else ~Session.live(now))
    if session_id is not None:
        sessions = sessions.filter(pk=session_id)
    if after is not None:
        sessions = sessions.filter(pk__lt=after)
    return as_rows(sessions, now).order_by("-id")[: PAGE + 1]


def as_rows(sessions: QuerySet[Session], now: datetime) -> QuerySet[Any, Any]:
    return sessions.values(
        *("id", "task_id", "mode", "site_tenant", "created_at", "expires_at"),
        *("ended_at", "end_reason", "ended_by", "verdict", "verdict_detail"),
        live=ExpressionWrapper(Session.live(now), BooleanField()),
        hosted=ExpressionWrapper(Q(host__isnull=False), BooleanField()),
        origin=F("site__origin"),
        identity_name=F("identity__name"),
        email=F("owner__email"),
        agent_name=F("agent__name"),
        title=F("task__title"),
    )


def tasks_of(rows: list[Any], actor: Actor) -> dict[UUID, list[tuple[UUID, str]]]:
    """The id and title of each session's tasks: those that hold it, or held it at its end. An agent sees its own."""
    tasks = defaultdict(list, {row.id: [(row.task_id, row.title)] for row in rows if row.mode == Mode.ISOLATED})
    if shared := [row.id for row in rows if row.mode == Mode.SHARED]:
        leases = Lease.visible_to(actor).filter(session__in=shared, admitted=True, dropped_at=None).order_by("pk")
        for session_id, task_id, title in leases.values_list("session_id", "task_id", "task__title"):
            if (task_id, title) not in tasks[session_id]:
                tasks[session_id].append((task_id, title))
    return tasks


def row_of_lease(lease: Lease) -> Any:
    """For the reply that issues a lease, whose agent may not have been admitted to the session yet."""
    desk = Actor.desk(tenant_id=lease.tenant_id)
    return session_rows(actor=desk, now=timezone.now(), session_id=lease.session_id)[0]
