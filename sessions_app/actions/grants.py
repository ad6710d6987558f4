"""Approvals that reach past one action."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from sessiondesk.addresses import Address
from sessions_app.actions.kinds import Kind
from sessions_app.actions.models import Action, Grant, Request, State
from sessions_app.actions.states import move
from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.errors import Invalid
from sessions_app.core.scoping import one
from sessions_app.core.transactions import writing
from sessions_app.sessions.holders import Holder
from sessions_app.sessions.models import Lease
from sessions_app.sessions.sites import redact
from sessions_app.tenants.people import lock_people

MOST_REPEATS = 100
ONE_AT_A_TIME = {Kind.PLACE_ORDER, Kind.TRANSFER_MONEY, Kind.SIGN_IN, *Request}
SIGN_IN_TIME = timedelta(minutes=5)
SIGN_IN_REQUESTS = 30


def can_repeat(action: Action) -> bool:
    return action.kind not in ONE_AT_A_TIME


def extend(action: Action, *, actor: Actor, repeats: int, now: datetime) -> None:
    """Carry a fresh approval on to the rest of a sign-in, or to as many like actions as the person chose."""
    if repeats and not (can_repeat(action) and 0 < repeats <= MOST_REPEATS):
        message = _("Orders and payments are approved one at a time; other actions up to %(most)d more times.")
        raise Invalid(message % {"most": MOST_REPEATS}, field="repeats")
    grant = Grant(tenant_id=action.tenant_id, owner_id=action.owner_id, lease_id=action.lease_id, kind=action.kind)
    if action.kind == Kind.SIGN_IN:
        grant.identity_provider = action.identity_provider
        grant.remaining, grant.expires_at = SIGN_IN_REQUESTS, now + SIGN_IN_TIME
    elif repeats:
        grant.url, grant.remaining, grant.expires_at = action.url, repeats, action.session.ends_by
    else:
        return
    grant.save()
    record("grant.given", grant, actor=actor, kind=grant.kind, url=grant.url, count=grant.remaining)


def draw(holder: Holder, kind: str, address: Address, *, provider: str, now: datetime) -> Grant | None:
    """Use up one from a grant that covers this request, if there is one."""
    grants = usable(now).filter(lease_id=holder.lease_id, kind=kind)
    if kind != Kind.SIGN_IN:
        grants = grants.filter(url=redact(address, tenant_id=holder.tenant_id))
    elif provider:
        grants = grants.filter(identity_provider=provider)
    grant = grants.select_related("tenant").first()
    return grant if grant and grants.filter(pk=grant.pk).update(remaining=F("remaining") - 1) else None


def usable(now: datetime) -> QuerySet[Grant]:
    return Grant.unscoped.filter(remaining__gt=0, expires_at__gt=now)


def standing(actor: Actor) -> QuerySet[Grant]:
    now = timezone.now()
    return (usable(now) & Grant.owned_by(actor)).filter(Lease.live(now, "lease__"))


def covering(action: Action) -> QuerySet[Grant]:
    """The grants under which the agent could ask for this again without its person."""
    now = timezone.now()
    grants = usable(now).filter(Lease.live(now, "lease__"))
    return grants.filter(lease_id=action.lease_id, kind=action.kind, url__in=("", action.url))


def own_grant(actor: Actor, grant_id: UUID) -> Grant:
    return one(Grant.owned_by(actor), grant_id)


@writing()
def withdraw(*, actor: Actor, grant_id: UUID) -> None:
    grant = own_grant(actor, grant_id)
    actor.require_person()
    lock_people([grant.owner_id])
    if Grant.unscoped.filter(pk=grant.pk, remaining__gt=0).update(remaining=0):
        record("grant.withdrawn", grant, actor=actor)
    move(Action.unscoped.filter(task=grant.lease.task_id, grant=grant), State.CANCELLED, actor=actor)
