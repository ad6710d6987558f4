from dataclasses import dataclass
from uuid import UUID

from sessions_app.actions.gate import ask_person
from sessions_app.actions.guards import purpose
from sessions_app.actions.models import Action, Request
from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.text import tidy
from sessions_app.core.transactions import writing
from sessions_app.lifecycle.ending import expire
from sessions_app.sessions import leases
from sessions_app.sessions.holders import holder_of_lease
from sessions_app.sessions.models import Lease, Mode, Session
from sessions_app.sessions.sites import parse_address, site_at
from sessions_app.sessions.tasks import locked_task, require_running
from sessions_app.tenants.agents import require_may_act
from sessions_app.tenants.identities import identity_named


@dataclass(frozen=True, slots=True)
class Opened:
    issued: leases.IssuedLease
    approval: Action | None  # What the person must approve before the token works.


@writing()
def open_lease(
    *,
    actor: Actor,
    task_id: UUID,
    site: str,
    identity: str,
    mode: Mode = Mode.ISOLATED,
    site_tenant: str = "",
    may: list[str] | None = None,
    ttl_seconds: int | None = None,
    hosted: bool = False,
) -> Opened:
    task = locked_task(actor, task_id)
    require_running(task)
    require_may_act(task.agent_id, for_person=task.owner_id)
    kinds, life = purpose(may), leases.life_of(task, ttl_seconds)
    where = site_at(parse_address(site, field="site"), tenant_id=task.tenant_id)
    leases.require_not_barred(task, where)
    who = identity_named(actor=actor, owner_id=task.owner_id, name=identity)

    shared = None
    if mode == Mode.SHARED:
        expire(Session.unscoped.filter(identity=who, site=where, mode=mode))
        shared = leases.shared_session(who, where, hosted=hosted)
    session = shared or leases.open_session(
        actor=actor,
        task=task,
        identity=who,
        site=where,
        mode=mode,
        site_tenant=tidy(site_tenant),
        life=life,
        hosted=hosted,
    )
    lease = Lease(tenant_id=task.tenant_id, session=session, task=task, agent_id=task.agent_id, may=kinds)
    lease.meant_site_tenant = tidy(site_tenant)
    lease.admitted = session.agent_id == task.agent_id
    issued = leases.issue(lease)
    if not lease.admitted:
        reason = "Another agent opened this shared login, so its person decides who may join it."
        return Opened(issued, ask_person(holder_of_lease(lease.pk), Request.JOIN_SESSION, reason=reason))
    if shared:
        record("session.joined", session, actor=actor, task=str(task.pk))
    return Opened(issued, None)
