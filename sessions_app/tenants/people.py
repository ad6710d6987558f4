"""Tenants, accounts and memberships."""

import re
from collections.abc import Iterable
from uuid import UUID

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import connections
from django.utils.translation import gettext as _

from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor, Role
from sessions_app.core.errors import Conflict, Invalid, NotFound
from sessions_app.core.text import required
from sessions_app.core.transactions import writing
from sessions_app.tenants.models import Membership, Tenant, User


def lock_people(user_ids: Iterable[UUID]) -> None:
    """Hold these people until the transaction ends. Every change to someone's sessions or actions starts here.

    One lock per person, taken in id order, rules out both races and deadlocks. SQLite has one writer anyway.
    """
    if connections["default"].features.has_select_for_update:
        list(User.objects.filter(pk__in=user_ids).order_by("pk").select_for_update(no_key=True).values("pk"))


def clean_email(text: str) -> str:
    email = text.strip().lower()
    try:
        validate_email(email if len(email) <= 254 else "")
    except ValidationError:
        raise Invalid(_("Give an e-mail address such as name@example.com."), field="email") from None
    return email


def clean_slug(text: str) -> str:
    slug = "-".join(text.lower().split())
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", slug):
        raise Invalid(_("A tenant's short name is up to 40 letters, digits and hyphens."), field="slug")
    return slug


def clean_role(text: str) -> Role:
    if (name := text.strip().lower()) not in Role.values:
        raise Invalid(_("The role is member, admin or auditor."), field="role")
    return Role(name)


def tenant_named(slug: str) -> Tenant:
    """For the operator's commands. No request selects a tenant by name."""
    for tenant in Tenant.objects.filter(slug=clean_slug(slug)):
        return tenant
    known = ", ".join(Tenant.objects.order_by("slug").values_list("slug", flat=True)[:20]) or "-"
    message = _("There is no tenant called %(slug)s. Short names on this desk: %(known)s")
    raise NotFound(message % {"slug": slug, "known": known}, field="tenant")


def set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), field="password") from None
    user.set_password(password)


def create_account(*, email: str, password: str) -> User:
    user = User(email=clean_email(email))
    set_password(user, password)
    user.save()
    return user


@writing()
def create_tenant(*, actor: Actor, slug: str, name: str = "") -> Tenant:
    slug = clean_slug(slug)
    defaults = {"name": required(name or slug, field="name", limit=100)}
    tenant, created = Tenant.objects.get_or_create(slug=slug, defaults=defaults)
    if not created:
        raise Conflict(_("That short name is taken."), field="slug")
    record("tenant.created", tenant, actor=actor)
    return tenant


@writing()
def add_member(*, actor: Actor, tenant: Tenant, user: User, role: Role) -> Membership:
    """Someone who is a member already keeps their role."""
    membership, created = Membership.unscoped.get_or_create(tenant=tenant, owner=user, defaults={"role": role})
    if created:
        record("member.added", membership, actor=actor, email=user.email, role=role)
    return membership


def require_another_admin(leaving: Membership) -> None:
    # Locked, or two admins could each remove the other and leave nobody.
    Tenant.objects.select_for_update(no_key=True).get(pk=leaving.tenant_id)
    admins = Membership.unscoped.filter(tenant_id=leaving.tenant_id, role=Role.ADMIN, owner__is_active=True)
    if list(admins.values_list("pk", flat=True)[:2]) == [leaving.pk]:
        raise Conflict(_("This is the tenant's only admin. Make someone else an admin first."), code="last_admin")


def require_authority_over(user_id: UUID, *, admin_id: UUID) -> None:
    """An account spans tenants, so only an admin of every one of them may reset or disable it."""
    ruled = Membership.unscoped.filter(owner_id=admin_id, role=Role.ADMIN).values("tenant_id")
    if Membership.unscoped.filter(owner_id=user_id).exclude(tenant_id__in=ruled).exists():
        message = _("This account also belongs to a tenant that you do not administer. Ask the desk's operator.")
        raise Conflict(message, code="other_tenants")


@writing()
def enable_account(*, actor: Actor, membership_id: UUID) -> None:
    membership = Membership.find(actor, membership_id)
    actor.require_admin()
    require_authority_over(membership.owner_id, admin_id=actor.person_id)
    if User.objects.filter(pk=membership.owner_id, is_active=False).update(is_active=True):
        record("account.enabled", membership, actor=actor)
