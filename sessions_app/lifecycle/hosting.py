"""A browser host's life: it arrives, reports on its sessions, and leaves or is lost."""

from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from sessions_app.core.actors import Actor
from sessions_app.core.changes import announce
from sessions_app.core.errors import Conflict
from sessions_app.core.scoping import one
from sessions_app.core.transactions import writing
from sessions_app.lifecycle.ending import end_sessions, expire
from sessions_app.sessions.alerts import raise_alert
from sessions_app.sessions.hosts import LOST_AFTER, actor_of, sessions_of
from sessions_app.sessions.models import Alert, EndReason, Host, Session, Verdict
from sessions_app.sessions.verdicts import set_verdict
from sessions_app.tenants.people import lock_people

LOST = gettext_noop("The browser was lost with the login in it, so it could not sign out.")


def arrive(host: Host, *, boot: str, url: str, capacity: int) -> Host:
    """A new process has none of the browsers of the one before it."""
    if boot != host.boot:
        lose_host(host)
    with writing():
        Host.objects.filter(pk=host.pk).update(boot=boot, url=url, capacity=capacity, seen_at=timezone.now())
        announce([host.pk])
    return Host.objects.get(pk=host.pk)


def require_current(host: Host, boot: str) -> None:
    if boot != host.boot:
        raise Conflict("Another process has started with this host key. Give each its own.", code="host_replaced")


@writing()
def mark_alive(host: Host) -> None:
    Host.objects.filter(pk=host.pk, capacity__gt=0).update(seen_at=timezone.now())


def leave(host: Host) -> None:
    """The host is stopping in good order, and will still sign its sessions out."""
    with writing():
        Host.objects.filter(pk=host.pk).update(capacity=0)
    end_sessions(sessions_of(host), actor=actor_of(host), reason=EndReason.HOST_LOST)


def lose_silent_hosts() -> None:
    for host in Host.objects.filter(seen_at__lte=timezone.now() - LOST_AFTER):
        lose_host(host)


def lose_host(host: Host) -> None:
    """Each step names the lost process, since a new one may arrive with the same key at any moment."""
    process = Host.objects.filter(pk=host.pk, boot=host.boot)
    # First it stops being given sessions. Its own transaction, since opening one locks the person before the hosts.
    with writing():
        process.update(seen_at=timezone.now() - LOST_AFTER)
    lose_sessions(sessions_of(host).filter(host__in=process), actor=Actor.desk())
    with writing():
        process.filter(seen_at__lte=timezone.now() - LOST_AFTER).update(seen_at=None)


@writing()
def lose_sessions(sessions: QuerySet[Session], *, actor: Actor) -> None:
    """Their browsers are gone, and the credentials with them."""
    end_sessions(sessions, actor=actor, reason=EndReason.HOST_LOST)
    expire(sessions)
    unproved = sessions.filter(next_check_at__isnull=False, verdict=Verdict.PENDING)
    lock_people(unproved.values_list("owner_id", flat=True))
    for session in unproved:
        set_verdict(session, Verdict.UNVERIFIABLE, actor=actor, detail=LOST, proved=False)
        raise_alert(session, Alert.Kind.LOST, actor=actor)


@writing()
def accept_proof(host: Host, session_id: UUID, *, verdict: Verdict, detail: str) -> None:
    """A host that was cut off from the desk has ended its sessions itself, so a proof also ends a live one."""
    this = sessions_of(host).filter(pk=session_id)
    lock_people([one(this, session_id).owner_id])
    end_sessions(this, actor=actor_of(host), reason=EndReason.HOST_LOST)
    expire(this)
    set_verdict(this.get(), verdict, actor=actor_of(host), detail=detail)
