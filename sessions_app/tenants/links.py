"""One-time links: the first admin's, invitations and password resets."""

import secrets
from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor, Role, Via
from sessions_app.core.errors import Conflict, Forbidden, NotFound
from sessions_app.core.keys import digest
from sessions_app.core.scoping import one
from sessions_app.core.transactions import writing
from sessions_app.tenants import people
from sessions_app.tenants.models import Link, Membership, User

Purpose = Link.Purpose
LIFETIMES = {Purpose.SETUP: timedelta(days=1), Purpose.INVITATION: timedelta(days=7), Purpose.RESET: timedelta(hours=1)}


@writing()
def awaits_setup() -> bool:
    return not User.objects.exists()


def setup_token() -> str | None:
    """A token for creating the first admin, while the desk has no accounts."""
    return _issue(Purpose.SETUP)[1] if awaits_setup() else None


@writing()
def set_up(*, token: str, slug: str, name: str, email: str, password: str) -> Membership:
    read_link(token, Purpose.SETUP)
    # Each web process prints a link of its own. Using one spends them all, so that two cannot race.
    if not _valid(Purpose.SETUP).delete()[0] or User.objects.exists():
        raise Conflict(_("The desk has been set up already. Sign in instead."))
    user = people.create_account(email=email, password=password)
    tenant = people.create_tenant(actor=_as(user), slug=slug, name=name)
    return people.add_member(actor=_as(user), tenant=tenant, user=user, role=Role.ADMIN)


@writing()
def invite(*, actor: Actor, email: str, role: str) -> str:
    actor.require_admin()
    email, role = people.clean_email(email), people.clean_role(role)
    if Membership.visible_to(actor).filter(owner__email=email).exists():
        raise Conflict(_("That person is a member already."), field="email")
    link, token = _issue(Purpose.INVITATION, tenant_id=actor.tenant_id, email=email, role=role, by=actor.user_id)
    record("member.invited", link, actor=actor, email=email, role=role)
    return token


def open_invitations(actor: Actor) -> QuerySet[Link]:
    actor.require_admin()
    return _valid(Purpose.INVITATION).filter(tenant_id=actor.in_tenant)


@writing()
def withdraw_invitation(*, actor: Actor, link_id: UUID) -> None:
    link = one(open_invitations(actor), link_id)
    record("member.invitation_withdrawn", link, actor=actor, email=link.email)
    link.delete()


@writing()
def accept_invitation(*, token: str, signed_in: User | None = None, password: str = "") -> Membership:
    """The link alone makes a new account. It joins an existing one only for whoever is signed in to it."""
    link = _use(token, Purpose.INVITATION)
    user = User.objects.filter(email=link.email).first()
    if user is None:
        user = people.create_account(email=link.email, password=password)
    elif user != signed_in:
        raise Forbidden(_("Sign in as %(email)s to accept this invitation.") % {"email": link.email})
    assert link.tenant
    return people.add_member(actor=_as(user), tenant=link.tenant, user=user, role=Role(link.role))


@writing()
def issue_reset(*, actor: Actor, membership_id: UUID) -> str:
    membership = Membership.find(actor, membership_id)
    actor.require_admin()
    if actor.via != Via.DESK:
        people.require_authority_over(membership.owner_id, admin_id=actor.person_id)
    record("account.reset_link_issued", membership, actor=actor)
    return _issue(Purpose.RESET, tenant_id=actor.tenant_id, email=membership.owner.email, by=actor.user_id)[1]


@writing()
def reset_password(*, token: str, password: str) -> User:
    link = _use(token, Purpose.RESET)
    user = User.objects.get(email=link.email)
    if link.made_by_id:  # The account may have joined another tenant since the link was made.
        people.require_authority_over(user.pk, admin_id=link.made_by_id)
    people.set_password(user, password)
    user.save(update_fields=["password"])
    for membership in Membership.unscoped.filter(owner=user):
        record("account.password_reset", membership, actor=_as(user))
    return user


def read_link(token: str, purpose: Link.Purpose) -> Link:
    """Look at a link without using it. One made by an admin is good only while they still are one."""
    link = _valid(purpose).filter(token_digest=digest(token)).select_related("tenant").first()
    admins = Membership.unscoped.filter(role=Role.ADMIN, owner__is_active=True)
    if link is None or (link.made_by_id and not admins.filter(tenant=link.tenant, owner_id=link.made_by_id).exists()):
        raise _spent()
    return link


def _use(token: str, purpose: Link.Purpose) -> Link:
    link = read_link(token, purpose)
    if not Link.unscoped.filter(pk=link.pk).delete()[0]:
        raise _spent()
    return link


def _issue(
    purpose: Link.Purpose, *, tenant_id: UUID | None = None, email: str = "", role: str = "", by: UUID | None = None
) -> tuple[Link, str]:
    """A new invitation or reset link replaces the last one for the same person."""
    same = {"purpose": purpose, "tenant_id": tenant_id, "email": email}
    Link.unscoped.filter(**same).exclude(purpose=Purpose.SETUP).delete()
    token = secrets.token_urlsafe(32)
    expires_at = timezone.now() + LIFETIMES[purpose]
    link = Link.unscoped.create(**same, role=role, made_by_id=by, token_digest=digest(token), expires_at=expires_at)
    return link, token


def _valid(purpose: Link.Purpose) -> QuerySet[Link]:
    return Link.unscoped.filter(purpose=purpose, expires_at__gt=timezone.now())


def _spent() -> NotFound:
    return NotFound(_("This link has been used or has expired. Ask for a new one."))


def _as(user: User) -> Actor:
    return Actor(via=Via.WEB, label=user.email, user_id=user.pk)
