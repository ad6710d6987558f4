"""A tenant can require a second factor of its members. allauth keeps the factors."""

from typing import Any
from uuid import UUID

from allauth.mfa.models import Authenticator
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from sessions_app.audit.trail import record, record_each
from sessions_app.core.actors import Actor, Via
from sessions_app.core.errors import Conflict
from sessions_app.core.transactions import writing
from sessions_app.tenants.logins.models import WebLogin
from sessions_app.tenants.models import Membership, Tenant
from sessions_app.tenants.people import require_authority_over


def has_second_factor(user: str) -> Exists:
    """For a query whose field of this name is a user's id."""
    return Exists(Authenticator.objects.filter(user_id=OuterRef(user), type=Authenticator.Type.TOTP))


@writing()
def require_second_factor(*, actor: Actor, required: bool) -> None:
    actor.require_admin()
    if required and not Membership.owned_by(actor).filter(has_second_factor("owner_id")).exists():
        raise Conflict(_("Set up your own second factor first."), code="no_second_factor")
    tenant: Any = Tenant.objects.filter(pk=actor.in_tenant)
    if tenant.exclude(requires_second_factor=required).update(requires_second_factor=required):
        record("tenant.second_factor_changed", tenant.get(), actor=actor, required=required)


@writing()
def note_factor_change(event: str, *, actor: Actor, login_id: UUID) -> None:
    """The person's other logins end: they were not made with the factor as it is now."""
    memberships = Membership.unscoped.filter(owner__pk=actor.person_id)
    WebLogin.unscoped.filter(membership__in=memberships, agent=None).exclude(pk=login_id).delete()
    record_each(event, memberships, actor=actor)


@writing()
def remove_second_factor(*, actor: Actor, membership_id: UUID) -> None:
    """For a person who has lost their device and their recovery codes."""
    user_id = Membership.find(actor, membership_id).owner_id
    actor.require_admin()
    if actor.via != Via.DESK:
        require_authority_over(user_id, admin_id=actor.person_id)
    if Authenticator.objects.filter(user_id=user_id).delete()[0]:
        WebLogin.unscoped.filter(membership__owner_id=user_id, agent=None).delete()
        record_each("account.second_factor_removed", Membership.unscoped.filter(owner_id=user_id), actor=actor)
