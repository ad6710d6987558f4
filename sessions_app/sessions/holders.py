"""From a lease token to everything that the desk knows about its holder, in one query."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import BooleanField, Exists, ExpressionWrapper, F, OuterRef, Q, QuerySet
from django.db.models.functions import Least
from django.utils import timezone

from sessions_app.core.actors import Actor, Via
from sessions_app.core.compiled import compiled, compiled_update
from sessions_app.core.errors import Forbidden, NotFound, Unauthenticated
from sessions_app.core.keys import digest
from sessions_app.sessions.alerts import raise_alert
from sessions_app.sessions.models import Alert, EndReason, Lease, Session, Site
from sessions_app.tenants.people import lock_people

LATE_AFTER = timedelta(minutes=1)
# Activity moves the expiry in steps no finer than this, so that a burst of actions costs one write.
EXPIRY_STEP = timedelta(seconds=5)


@dataclass(slots=True)
class Holder:
    lease_id: UUID
    tenant_id: UUID
    session_id: UUID
    task_id: UUID
    agent_id: UUID
    may: list[str]
    admitted: bool
    live: bool
    paused: bool
    tenant_slug: str
    idle_minutes: int
    agent_name: str
    owner_id: UUID
    email: str
    identity_id: UUID
    identity: str
    site_id: UUID
    origin: str
    recipe: dict[str, Any]
    site_is_alone: bool  # No other site is registered on its domain.
    mode: str
    host_id: UUID | None
    site_tenant: str
    site_tenant_read: bool
    session_context: str
    expires_at: datetime
    ends_by: datetime
    title: str
    trace_id: str
    seen_at: datetime
    returns: int

    @property
    def actor(self) -> Actor:
        ids = {"tenant_id": self.tenant_id, "user_id": self.owner_id, "agent_id": self.agent_id}
        return Actor(via=Via.AGENT, label=self.agent_name, **ids)  # type: ignore[arg-type]

    @property
    def context(self) -> str:
        return f"{self.session_context}{self.returns:x}"


def holder_of_token(token: str) -> Holder:
    """The holder, live or not. Almost every caller wants `require_live` next."""
    for row in _holders(now=timezone.now(), token_digest=digest(token)):
        return Holder(*row)
    raise Unauthenticated("This lease token is not known. Resuming a task replaces its tokens.")


def holder_of_lease(lease_id: UUID) -> Holder:
    for row in _holders(now=timezone.now(), lease_id=lease_id):
        return Holder(*row)
    raise NotFound("There is no lease with that id.")


def require_live(holder: Holder) -> Holder:
    if not holder.live:
        raise _ended(holder)
    if not holder.admitted:
        raise Forbidden("The person has not yet let this task join the shared login.", code="join_pending")
    return holder


def locked(holder: Holder) -> Holder:
    """The holder as it stands under its person's lock: a revoke or a switch may have landed since it was read."""
    lock_people([holder.owner_id])
    return require_live(holder_of_lease(holder.lease_id))


def touch(holder: Holder, now: datetime) -> None:
    """Count an action or a step as activity. Nothing else does."""
    if moves_expiry(holder, now):
        _extend(session_id=holder.session_id, now=now, until=now + timedelta(minutes=holder.idle_minutes))


def moves_expiry(holder: Holder, now: datetime) -> bool:
    return abs(min(now + timedelta(minutes=holder.idle_minutes), holder.ends_by) - holder.expires_at) >= EXPIRY_STEP


@compiled_update
def _extend(*, session_id: UUID, now: datetime, until: datetime) -> tuple[QuerySet[Session], dict[str, Any]]:
    return Session.unscoped.filter(Session.live(now), pk=session_id), {"expires_at": Least("ends_by", until)}


def _ended(holder: Holder) -> Unauthenticated:
    lease = Lease.unscoped.select_related("session").get(pk=holder.lease_id)
    session = lease.session
    ended_at = min(time for time in (lease.dropped_at, session.ended_at, session.expires_at) if time)
    if timezone.now() - ended_at > LATE_AFTER:
        raise_alert(session, Alert.Kind.LATE_USE, actor=holder.actor)
    reason = session.end_reason or (EndReason.TASK_FINISHED if lease.dropped_at else session.expiry_reason)
    return Unauthenticated("This session has ended. Stop using its browser.", code="session_ended", reason=reason)


@compiled
def _holders(*, now: datetime, token_digest: str | None = None, lease_id: UUID | None = None) -> QuerySet[Any, Any]:
    live = Lease.live(now) & Q(agent__revoked_at=None, session__owner__is_active=True)
    which = Q(token_digest=token_digest) if lease_id is None else Q(pk=lease_id)
    same_domain = Site.unscoped.filter(tenant_id=OuterRef("tenant_id"), domain=OuterRef("session__site__domain"))
    return Lease.unscoped.filter(which).values(
        *("id", "tenant_id", "session_id", "task_id", "agent_id", "may", "admitted"),
        live=ExpressionWrapper(live, BooleanField()),
        paused=ExpressionWrapper(Q(agent__paused_at__isnull=False), BooleanField()),
        tenant_slug=F("tenant__slug"),
        idle_minutes=F("tenant__idle_minutes"),
        agent_name=F("agent__name"),
        owner_id=F("session__owner_id"),
        email=F("session__owner__email"),
        identity_id=F("session__identity_id"),
        identity=F("session__identity__name"),
        site_id=F("session__site_id"),
        origin=F("session__site__origin"),
        recipe=F("session__site__recipe"),
        site_is_alone=~Exists(same_domain.filter(registered=True).exclude(pk=OuterRef("session__site_id"))),
        mode=F("session__mode"),
        host_id=F("session__host_id"),
        site_tenant=F("session__site_tenant"),
        site_tenant_read=F("session__site_tenant_read"),
        session_context=F("session__context"),
        expires_at=F("session__expires_at"),
        ends_by=F("session__ends_by"),
        title=F("task__title"),
        trace_id=F("task__trace_id"),
        seen_at=F("task__seen_at"),
        returns=F("task__returns"),
    )
