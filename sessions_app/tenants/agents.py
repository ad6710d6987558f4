"""Agents and their keys."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor, Role, Via
from sessions_app.core.changes import announce
from sessions_app.core.compiled import compiled
from sessions_app.core.errors import Forbidden, Invalid, Unauthenticated
from sessions_app.core.keys import KeyKind, digest, new_key
from sessions_app.core.scoping import one
from sessions_app.core.text import required
from sessions_app.core.transactions import writing
from sessions_app.tenants.models import Agent, Membership


@dataclass(frozen=True, slots=True)
class KeyHolder:
    """Whoever presented an agent key or a management key."""

    id: UUID
    tenant_id: UUID
    owner_id: UUID
    name: str
    kind: str
    tenant_slug: str
    email: str
    role: str

    @property
    def actor(self) -> Actor:
        if self.kind == Agent.Kind.MANAGEMENT:
            label = f"{self.email} ({self.name})"[:254]
            return Actor(via=Via.SCRIPT, label=label, tenant_id=self.tenant_id, user_id=self.owner_id, role=self.role)
        person = None if self.kind == Agent.Kind.SERVICE else self.owner_id
        return Actor(via=Via.AGENT, label=self.name, tenant_id=self.tenant_id, user_id=person, agent_id=self.id)


def key_holder(key: str) -> KeyHolder:
    for row in _by_digest(key_digest=digest(key)):
        return KeyHolder(*row)
    raise Unauthenticated("This key is not known, or it has been revoked.")


@compiled
def _by_digest(*, key_digest: str) -> QuerySet[Any, Any]:
    member = {"owner__is_active": True, "owner__memberships__tenant": F("tenant")}
    return Agent.unscoped.filter(key_digest=key_digest, revoked_at=None, **member).values(
        *("id", "tenant_id", "owner_id", "name", "kind"),
        tenant_slug=F("tenant__slug"),
        email=F("owner__email"),
        role=F("owner__memberships__role"),
    )


@writing()
def issue_key(*, actor: Actor, name: str, kind: str = Agent.Kind.PERSONAL) -> tuple[Agent, str]:
    """The key is returned this once; only its digest is kept."""
    if actor.via not in (Via.WEB, Via.DESK):
        actor.require_person()
    if kind not in Agent.Kind.values:
        raise Invalid(_("Choose a kind of key."), field="kind")
    if kind == Agent.Kind.SERVICE:
        actor.require_admin()
    if actor.role == Role.AUDITOR and kind != Agent.Kind.MANAGEMENT and actor.via == Via.WEB:
        raise Forbidden(_("Auditors only read, so they can have a management key but no agent."))
    key = new_key(KeyKind.MANAGEMENT if kind == Agent.Kind.MANAGEMENT else KeyKind.AGENT)
    name = required(name, field="name", limit=60)
    agent = Agent.unscoped.create(
        tenant_id=actor.in_tenant, owner_id=actor.person_id, name=name, kind=kind, key_digest=digest(key)
    )
    record("agent.created", agent, actor=actor, name=name, kind=kind)
    return agent, key


@writing()
def set_paused(*, actor: Actor, agent_id: UUID, paused: bool) -> Agent:
    """A paused agent keeps its sessions until they expire, but can open nothing and do nothing."""
    agent = Agent.find_to_change(actor, agent_id)
    actor.require_person()
    agent.paused_at = timezone.now() if paused else None
    if Agent.unscoped.filter(pk=agent.pk, paused_at__isnull=paused).update(paused_at=agent.paused_at):
        record("agent.paused" if paused else "agent.resumed", agent, actor=actor, name=agent.name)
        announce([agent.pk])
    return agent


def service_agents(actor: Actor) -> QuerySet[Agent]:
    """The tenant's service agents, which every member can see in order to accept them."""
    actor.require_person()
    return Agent.unscoped.filter(tenant_id=actor.in_tenant, kind=Agent.Kind.SERVICE, revoked_at=None)


@writing()
def accept_service_agent(*, actor: Actor, agent_id: UUID) -> Agent:
    agent = one(service_agents(actor), agent_id)
    membership = Membership.owned_by(actor).get()
    agent.accepted_by.add(membership.owner)
    record("member.accepted_agent", membership, actor=actor, agent=str(agent.pk), name=agent.name)
    return agent


def require_may_act(agent_id: UUID, *, for_person: UUID) -> None:
    """Call this holding the person's lock, so that it cannot pass just as they or the agent are being removed."""
    agent = Agent.unscoped.get(pk=agent_id)
    if agent.revoked_at:
        raise Unauthenticated("This key has been revoked.")
    if agent.paused_at:
        raise agent_paused()
    members = Membership.unscoped.filter(tenant_id=agent.tenant_id, owner_id=for_person, owner__is_active=True)
    accepted = agent.kind != Agent.Kind.SERVICE or agent.accepted_by.filter(pk=for_person).exists()
    if not (accepted and members.exclude(role=Role.AUDITOR).exists()):
        raise cannot_act_for()


def agent_paused() -> Forbidden:
    return Forbidden("A person has paused this agent. Wait until they resume it.", code="agent_paused")


def cannot_act_for() -> Forbidden:
    return Forbidden(
        "This agent acts only for its owner, or members who accepted it; never for auditors.", field="person"
    )
