"""A person's own logins: starting one, switching its tenant, and ending the others."""

from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor, Via
from sessions_app.core.errors import NotFound
from sessions_app.core.keys import new_context
from sessions_app.core.transactions import writing
from sessions_app.tenants.logins.models import WebLogin
from sessions_app.tenants.logins.store import login_with
from sessions_app.tenants.logins.viewers import Viewer, password_mark
from sessions_app.tenants.models import Membership, User

ACTIVITY_STEP = timedelta(minutes=1)


def memberships_of(user_id: UUID | None) -> QuerySet[Membership]:
    return Membership.unscoped.filter(owner_id=user_id).select_related("tenant").order_by("id")


def as_member(actor: Actor, membership: Membership) -> Actor:
    """The same person, as they would be after switching to another of their tenants."""
    return replace(actor, tenant_id=membership.tenant_id, role=membership.role)


@writing()
def begin_login(cookie: str, *, user: User, address: str, browser: str) -> None:
    if membership := memberships_of(user.pk).first():
        now = timezone.now()
        who = {"membership": membership, "agent": None, "context": new_context()}
        login_with(cookie).update(**who, address=address, browser=browser, signed_in_at=now, seen_at=now)
        actor = Actor(via=Via.WEB, label=user.email, tenant_id=membership.tenant_id, user_id=user.pk)
        record("login.started", membership, actor=actor, address=address, browser=browser)


@writing()
def renew_sign_in(cookie: str) -> None:
    login_with(cookie).filter(agent=None).update(signed_in_at=timezone.now())


def note_activity(viewer: Viewer) -> None:
    now = timezone.now()
    if now - viewer.seen_at >= ACTIVITY_STEP:
        with writing():
            WebLogin.unscoped.filter(pk=viewer.login_id).update(seen_at=now)


@writing()
def switch_tenant(viewer: Viewer, *, slug: str) -> Membership:
    viewer.actor.require_person()
    membership = memberships_of(viewer.actor.user_id).filter(tenant__slug=slug).first()
    if membership is None:
        raise NotFound(gettext("You are not a member of that tenant."))
    if membership.tenant_id != viewer.actor.tenant_id:
        WebLogin.unscoped.filter(pk=viewer.login_id).update(membership=membership, context=new_context())
        record("login.switched", membership, actor=as_member(viewer.actor, membership))
    return membership


def logins_of(actor: Actor) -> QuerySet[WebLogin]:
    """The person's live logins in every tenant, with those of their agents."""
    actor.require_person()
    password = User.objects.values_list("password", flat=True).get(pk=actor.person_id)
    working = Q(agent=None, password_mark=password_mark(password)) | Q(agent__isnull=False, agent__revoked_at=None)
    return WebLogin.unscoped.filter(WebLogin.live_now(), working, membership__owner_id=actor.user_id)


@writing()
def end_other_logins(viewer: Viewer, *, only: UUID | None = None) -> int:
    others = logins_of(viewer.actor).exclude(pk=viewer.login_id)
    count, _ = (others.filter(pk=only) if only else others).delete()
    if count:
        record("login.ended", Membership.owned_by(viewer.actor).get(), actor=viewer.actor, count=count)
    return count


@writing()
def end_member_logins(viewer: Viewer, *, membership_id: UUID | None = None) -> int:
    """Of one member, or of all. Their logins to other tenants end too, since any of them could switch to this one."""
    actor = viewer.actor
    subject = Membership.find(actor, membership_id) if membership_id else Membership.owned_by(actor).get().tenant
    actor.require_admin()
    members = Membership.visible_to(actor).filter(Q(pk=membership_id) if membership_id else Q())
    logins = WebLogin.unscoped.filter(WebLogin.live_now(), membership__owner__in=members.values("owner_id"), agent=None)
    count, _ = logins.exclude(pk=viewer.login_id).delete()
    record("login.ended", subject, actor=actor, count=count)
    return count
