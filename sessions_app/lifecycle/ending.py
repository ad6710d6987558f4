"""Ending sessions. Access through the desk stops in this transaction; the proof follows."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Case, F, QuerySet, Value, When
from django.utils import timezone

from sessiondesk.evidence.masking import mask_text
from sessions_app.actions.models import Action
from sessions_app.actions.states import orphan
from sessions_app.audit.trail import record_each
from sessions_app.core.actors import Actor
from sessions_app.core.batches import in_batches
from sessions_app.core.changes import announce
from sessions_app.core.errors import Conflict, Forbidden
from sessions_app.core.ids import id_set
from sessions_app.core.transactions import writing
from sessions_app.notes.store import forget_session_notes
from sessions_app.sessions.models import EndReason, Lease, Session, Verdict
from sessions_app.sessions.verdicts import FOLLOW_UPS, set_verdict
from sessions_app.tenants.people import lock_people


@writing()
def revoke(*, actor: Actor, session_id: UUID) -> None:
    """Revoking twice is a success."""
    session = Session.find_to_change(actor, session_id)
    if actor.is_agent:
        _require_sole_holder(session, actor)
    reason = EndReason.RELEASED if actor.is_agent else EndReason.REVOKED
    end_sessions(Session.unscoped.filter(pk=session.pk), actor=actor, reason=reason)


def revoke_many(*, actor: Actor, sessions: QuerySet[Session]) -> int:
    """End every one of these that is the person's to end, however many there are."""
    if actor.is_agent:
        raise Forbidden("An agent ends its sessions one at a time.")
    return end_sessions(Session.changeable_by(actor) & sessions, actor=actor, reason=EndReason.REVOKED)


@writing()
def end_sessions(sessions: QuerySet[Session], *, actor: Actor, reason: EndReason) -> int:
    """End the live ones among these. The caller has checked that the actor may."""
    now = timezone.now()
    return _end(sessions.filter(Session.live(now)), actor, reason, now, ended_at=now)


@writing()
def expire(sessions: QuerySet[Session]) -> None:
    """Write down what the clock has already done to any of these."""
    now = timezone.now()
    lapsed = sessions.filter(ended_at=None, expires_at__lte=now)
    lock_people(lapsed.values_list("owner_id", flat=True))
    _end(lapsed.filter(expires_at__lt=F("ends_by")), Actor.desk(), EndReason.IDLE, now, ended_at=F("expires_at"))
    _end(lapsed, Actor.desk(), EndReason.LIFETIME, now, ended_at=F("expires_at"))


def expire_sessions() -> None:
    in_batches(Session.unscoped.filter(ended_at=None, expires_at__lte=timezone.now()), expire)


@writing()
def report_proof(*, actor: Actor, session_id: UUID, verdict: Verdict, detail: str = "") -> None:
    """A reported session's holder answers once. The answer is shown as the agent's own word."""
    lock_people([Session.find(actor, session_id).owner_id])
    expire(Session.unscoped.filter(pk=session_id))
    session = Session.find(actor, session_id)
    if session.hosted:
        raise Forbidden("This session's browser is hosted, and the host gives the proof.")
    if session.ended_at is None:
        raise Conflict("This session is still live. End it first.", code="still_live")
    if session.proved_at is None:
        set_verdict(session, verdict, actor=actor, detail=mask_text(detail))
    elif session.verdict != verdict:
        raise Conflict(f"This session has its answer already: {session.verdict}.", code="already_answered")


def _end(sessions: QuerySet[Session], actor: Actor, reason: EndReason, now: datetime, *, ended_at: Any) -> int:
    lock_people(sessions.values_list("owner_id", flat=True))
    rows: list[Any] = list(sessions.order_by().values_list("id", "tenant_id", "owner_id", "host_id", named=True))
    if not rows:
        return 0
    ids = id_set(row.id for row in rows)
    Session.unscoped.filter(pk__in=ids, ended_at=None).update(
        ended_at=ended_at,
        end_reason=reason,
        ended_by=actor.label,
        verdict=Verdict.PENDING,
        checks=Case(When(host__isnull=False, then=Value(1)), default=Value(0)),
        next_check_at=now + FOLLOW_UPS[0],
    )
    orphan(Action.unscoped.filter(session__in=ids), actor=actor)
    forget_session_notes(ids)
    record_each("session.ended", rows, actor=actor, reason=reason)
    announce([*(row.id for row in rows), *(row.host_id for row in rows)])
    return len(rows)


def _require_sole_holder(session: Session, actor: Actor) -> None:
    lock_people([session.owner_id])
    leases = Lease.unscoped.filter(Lease.live(timezone.now()), session=session, admitted=True)
    holders = set(leases.values_list("task_id", "agent_id"))
    if len(holders) > 1 or any(agent_id != actor.agent_id for _, agent_id in holders):
        raise Conflict(
            "Another task holds this shared session. Finish your task to let go of it.", code="session_shared"
        )
