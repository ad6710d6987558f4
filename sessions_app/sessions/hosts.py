"""Browser hosts, as the desk sees them: their keys, their room, and the sessions that each may speak for."""

import secrets
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Count, QuerySet
from django.utils import timezone

from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.changes import announce
from sessions_app.core.errors import Invalid, Unauthenticated, Unavailable
from sessions_app.core.keys import KeyKind, digest, fingerprint, new_key
from sessions_app.core.scoping import not_found, one
from sessions_app.core.text import tidy
from sessions_app.core.transactions import writing
from sessions_app.sessions.holders import Holder, holder_of_lease
from sessions_app.sessions.models import Host, Session

LOST_AFTER = timedelta(seconds=45)


@writing()
def issue_host_key(name: str) -> tuple[Host, str]:
    """The key is returned this once. Any earlier key of that host stops working."""
    if not 0 < len(name := tidy(name)) <= 60:
        raise Invalid("A host's name has from 1 to 60 characters.", field="name")
    key = new_key(KeyKind.HOST)
    host, _ = Host.objects.update_or_create(name=name, defaults={"key_digest": digest(key)})
    announce([host.pk])
    return host, key


def host_with_key(key: str) -> Host:
    if host := Host.objects.filter(key_digest=digest(key)).first():
        return host
    raise Unauthenticated("This host key is not known, or it has been replaced.")


def actor_of(host: Host) -> Actor:
    return Actor.desk(f"Browser host {host.name}")


def ticket_key(host: Host) -> str:
    return fingerprint(f"tickets:{host.boot}:{host.key_digest}", tenant_id=host.pk)


def sessions_of(host: Host) -> QuerySet[Session]:
    return Session.unscoped.filter(host=host)


def holder_on(host: Host, lease_id: UUID) -> Holder:
    holder = holder_of_lease(lease_id)
    if holder.host_id != host.pk:
        raise not_found()
    return holder


def with_load(now: datetime) -> list[tuple[Host, int]]:
    """The hosts that are running, each with its number of live sessions."""
    hosts = list(Host.objects.filter(seen_at__gt=now - LOST_AFTER).order_by("name"))
    held = Session.unscoped.filter(Session.live(now), host__in=hosts)
    load = dict(held.values_list("host_id").annotate(Count("pk")))
    return [(host, load.get(host.pk, 0)) for host in hosts]


def host_with_room() -> Host:
    list(Host.objects.order_by("pk").select_for_update(no_key=True))  # Or two leases could take one last place.
    hosts = with_load(timezone.now())
    if not hosts:
        raise Unavailable("No browser host is running. Start one, or ask without hosted.", code="no_host")
    host, load = max(hosts, key=lambda each: each[0].capacity - each[1])
    if load >= host.capacity:
        raise Unavailable("Every browser host is full. Try again when a session has ended.", code="no_host")
    return host


def new_cdp_url(host: Host) -> tuple[str, str]:
    """The address for an agent's browser tool, and the digest by which the host will know it."""
    secret = secrets.token_hex(24)
    return f"{host.url}/cdp/{secret}", digest(secret)


@writing()
def allow_websockets(*, actor: Actor, session_id: UUID, allowed: bool) -> None:
    """The session's own person decides this, since what passes over a WebSocket is not inspected."""
    session = one(Session.owned_by(actor).exclude(host=None), session_id)
    actor.require_person()
    if Session.unscoped.filter(pk=session.pk, websockets=not allowed).update(websockets=allowed):
        record("session.websockets_allowed" if allowed else "session.websockets_closed", session, actor=actor)
        announce([session.host_id])
