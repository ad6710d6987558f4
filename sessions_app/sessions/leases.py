"""Opening a session, or joining a shared one."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.changes import announce
from sessions_app.core.errors import Conflict, Forbidden, Invalid
from sessions_app.core.keys import KeyKind, digest, new_key
from sessions_app.sessions.hosts import host_with_room, new_cdp_url
from sessions_app.sessions.models import EndReason, Lease, Mode, Session, Site, Task
from sessions_app.tenants.models import Identity


@dataclass(frozen=True, slots=True)
class IssuedLease:
    """A lease with its secrets, which exist only in the reply that carries them."""

    lease: Lease
    token: str
    cdp_url: str | None


def require_not_barred(task: Task, site: Site) -> None:
    revoked = task.leases.filter(session__end_reason=EndReason.REVOKED, session__site__domain=site.domain)
    if revoked.exists():
        message = "A person ended this task's session on that site, so the task cannot open it again."
        raise Forbidden(message, code="site_barred", field="site")


def shared_session(identity: Identity, site: Site, *, hosted: bool) -> Session | None:
    session = Session.unscoped.filter(identity=identity, site=site, mode=Mode.SHARED, ended_at=None).first()
    if session and session.hosted != hosted:
        message = f"The shared login on this site has hosted={str(session.hosted).lower()}. Ask for the same."
        raise Conflict(message, field="hosted")
    return session


def open_session(
    *,
    actor: Actor,
    task: Task,
    identity: Identity,
    site: Site,
    mode: Mode,
    site_tenant: str,
    life: timedelta,
    hosted: bool,
) -> Session:
    now = timezone.now()
    session = Session.unscoped.create(
        tenant_id=task.tenant_id,
        owner_id=task.owner_id,
        agent_id=task.agent_id,
        task=task,
        identity=identity,
        site=site,
        mode=mode,
        host=host_with_room() if hosted else None,
        site_tenant=site_tenant,
        created_at=now,
        ends_by=now + life,
        expires_at=now + min(life, timedelta(minutes=task.tenant.idle_minutes)),
    )
    record("session.opened", session, actor=actor, site=site.origin, identity=identity.name, mode=mode)
    return session


def life_of(task: Task, ttl_seconds: int | None) -> timedelta:
    limit = task.tenant.lifetime_minutes * 60
    if ttl_seconds is not None and not 1 <= ttl_seconds <= limit:
        raise Invalid(f"ttl_seconds must be from 1 to {limit}, this tenant's limit.", field="ttl_seconds")
    return timedelta(seconds=ttl_seconds or limit)


def issue(lease: Lease) -> IssuedLease:
    """Save the lease with new secrets. Any that it had before stop working."""
    token, cdp_url = new_key(KeyKind.LEASE), None
    lease.token_digest = digest(token)
    if host := lease.session.host:
        cdp_url, lease.cdp_digest = new_cdp_url(host)
        announce([host.pk])
    lease.save()
    return IssuedLease(lease, token, cdp_url)
