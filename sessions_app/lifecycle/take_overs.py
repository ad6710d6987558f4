"""A person takes control of their hosted browser, and hands it back. The host follows what is written here."""

from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.functions import Least
from django.utils import timezone
from django.utils.translation import gettext

from sessions_app.actions import sign_in_requests
from sessions_app.actions.approvals import needs_new_sign_in
from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor, Via
from sessions_app.core.batches import in_batches
from sessions_app.core.changes import announce
from sessions_app.core.errors import Conflict, Forbidden
from sessions_app.core.scoping import one
from sessions_app.core.transactions import writing
from sessions_app.sessions.hosts import sessions_of
from sessions_app.sessions.models import Host, Session, TakeOver
from sessions_app.tenants.logins.models import WebLogin
from sessions_app.tenants.logins.viewers import Viewer
from sessions_app.tenants.people import lock_people

# Long enough to fetch a code from another app, for which a phone puts the page to sleep.
UNATTENDED = timedelta(minutes=5)


def own_browser(actor: Actor, session_id: UUID) -> Session:
    """Admins can end a session, but only its person looks into it."""
    session = one(Session.owned_by(actor).exclude(host=None).select_related("site", "identity", "tenant"), session_id)
    actor.require_person()
    return session


def is_live(session: Session) -> bool:
    return Session.unscoped.filter(Session.live(timezone.now()), pk=session.pk).exists()


def held_on(session_id: UUID) -> QuerySet[TakeOver]:
    return TakeOver.unscoped.filter(TakeOver.held(timezone.now()), session_id=session_id)


def view_for(viewer: Viewer, session_id: UUID) -> tuple[str, object]:
    """What this login gets to see, and of which take-over. `wait` means that another login is driving."""
    if (held := held_on(session_id).first()) is None:
        return "watch", "all"
    return "drive" if held.login_id == viewer.login_id else "wait", held.pk


def must_sign_in_first(actor: Actor, session: Session) -> bool:
    """Answering a task that was away for long takes the same fresh sign-in as approving for it."""
    requests = sign_in_requests.waiting_on(session.pk, timezone.now()).select_related("task")
    return any(needs_new_sign_in(actor, request.task) for request in requests)


@writing()
def take_control(viewer: Viewer, session_id: UUID, *, window: str = "") -> None:
    """If the person has control on another device, it moves here with its windows as they are."""
    session = _locked(viewer.actor, session_id)
    if not is_live(session):
        raise Conflict(gettext("This session has ended."), code="session_ended")
    if must_sign_in_first(viewer.actor, session):
        raise Forbidden(gettext("This task was away for a long time. Sign in again first."), code="reauthenticate")
    if not held_on(session.pk).update(login_id=viewer.login_id):
        earlier = TakeOver.unscoped.filter(session=session)
        _end(earlier, actor=Actor.desk())
        earlier.delete()
        asked = sign_in_requests.waiting_on(session.pk, timezone.now()).first()
        TakeOver.unscoped.create(
            tenant_id=session.tenant_id,
            owner_id=session.owner_id,
            session=session,
            login_id=viewer.login_id,
            window=window,
            lease_id=asked.lease_id if asked else None,
            deadline=timezone.now() + UNATTENDED,
        )
        record("session.taken_over", session, actor=viewer.actor)
        announce([session.host_id])
    keep_control(viewer, session.pk)


@writing()
def keep_control(viewer: Viewer, session_id: UUID) -> None:
    """The person is still at work, which also counts as activity in the session."""
    session, now = _locked(viewer.actor, session_id), timezone.now()
    if held_on(session.pk).filter(login_id=viewer.login_id).update(deadline=now + UNATTENDED):
        sign_in_requests.keep_waiting(session.pk, until=now + UNATTENDED)
        idle_until = now + timedelta(minutes=session.tenant.idle_minutes)
        Session.unscoped.filter(pk=session.pk).update(expires_at=Least("ends_by", idle_until))


@writing()
def hand_back(*, actor: Actor, session_id: UUID, done: bool) -> bool:
    """From any of the person's devices. False if they no longer had control."""
    return _end(held_on(_locked(actor, session_id).pk), actor=actor, done=done)


@writing()
def confirm_hand_back(host: Host, session_id: UUID, take_over_id: UUID) -> None:
    """Agents are told only now, so that their next command finds the browser theirs again."""
    session = one(sessions_of(host).select_related("owner"), session_id)
    lock_people([session.owner_id])
    ended = TakeOver.unscoped.filter(pk=take_over_id, session=session, ended=True)
    if ended.filter(done=True).exists():
        person = Actor(via=Via.WEB, label=session.owner.email, tenant_id=session.tenant_id, user_id=session.owner_id)
        sign_in_requests.answer(session.pk, actor=person)
    ended.delete()
    announce([host.pk])


def lapse_take_overs() -> None:
    """Ends those whose person has gone quiet or is signed out. Their requests go on waiting."""
    now, signed_in = timezone.now(), WebLogin.unscoped.filter(WebLogin.live_now()).values("pk")
    in_batches(TakeOver.unscoped.exclude(Session.live(now, "session__")), QuerySet.delete)
    in_batches(TakeOver.unscoped.filter(ended=False).exclude(deadline__gt=now, login_id__in=signed_in), _lapse)


def _lapse(due: QuerySet[TakeOver]) -> None:
    lock_people(due.values_list("owner_id", flat=True))
    _end(due, actor=Actor.desk())


def _end(take_overs: QuerySet[TakeOver], *, actor: Actor, done: bool = False) -> bool:
    ending = list(take_overs.filter(ended=False).select_related("session"))
    for each in ending:
        TakeOver.unscoped.filter(pk=each.pk).update(ended=True, done=done)
        record("session.handed_back", each.session, actor=actor)
        announce([each.session.host_id])
    return bool(ending)


def _locked(actor: Actor, session_id: UUID) -> Session:
    session = own_browser(actor, session_id)
    lock_people([session.owner_id])
    return session
