"""Taking access away from an agent or a person, together with the sessions behind it."""

from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from sessions_app.actions.kinds import Tier
from sessions_app.actions.models import Action, Request
from sessions_app.actions.states import orphan
from sessions_app.audit.trail import record, record_each
from sessions_app.core.actors import Actor, Role
from sessions_app.core.ids import id_set
from sessions_app.core.scoping import one
from sessions_app.core.transactions import writing
from sessions_app.lifecycle.ending import end_sessions
from sessions_app.sessions.models import EndReason, Session, Task
from sessions_app.tenants.agents import service_agents
from sessions_app.tenants.logins.models import WebLogin
from sessions_app.tenants.models import Agent, Membership, User
from sessions_app.tenants.people import clean_role, lock_people, require_another_admin, require_authority_over


@writing()
def revoke_agent(*, actor: Actor, agent_id: UUID) -> Agent:
    agent = Agent.find_to_change(actor, agent_id)
    actor.require_person()
    _lock_with_clients(Agent.unscoped.filter(pk=agent.pk), agent.owner_id)
    _revoke(agent, actor)
    return agent


@writing()
def decline_service_agent(*, actor: Actor, agent_id: UUID) -> Agent:
    agent = one(service_agents(actor), agent_id)
    membership = Membership.owned_by(actor).get()
    lock_people([membership.owner_id])
    agent.accepted_by.remove(membership.owner)
    record("member.declined_agent", membership, actor=actor, agent=str(agent.pk), name=agent.name)
    _cut_off(actor, EndReason.AGENT_REVOKED, Q(tenant_id=agent.tenant_id, owner_id=membership.owner_id), agent)
    return agent


@writing()
def change_role(*, actor: Actor, membership_id: UUID, role: str) -> None:
    membership = Membership.find(actor, membership_id)
    actor.require_admin()
    if (role := clean_role(role)) == membership.role:
        return
    require_another_admin(membership)
    theirs = Q(tenant_id=membership.tenant_id, owner_id=membership.owner_id)
    # These act for other people, and only an admin may hold such a key.
    for_others = Agent.unscoped.filter(theirs, kind=Agent.Kind.SERVICE, revoked_at=None)
    _lock_with_clients(for_others, membership.owner_id)
    Membership.unscoped.filter(pk=membership.pk).update(role=role)
    record("member.role_changed", membership, actor=actor, was=membership.role, role=role)
    for agent in for_others:
        _revoke(agent, actor)
    if role == Role.AUDITOR:  # No agent acts for an auditor.
        _cut_off(actor, EndReason.AGENT_REVOKED, theirs)


@writing()
def remove_member(*, actor: Actor, membership_id: UUID) -> None:
    membership = Membership.find(actor, membership_id)
    actor.require_admin()
    require_another_admin(membership)
    theirs = Q(tenant_id=membership.tenant_id, owner_id=membership.owner_id)
    _shut_out(actor, EndReason.MEMBER_REMOVED, theirs, membership.owner_id)
    accepted = Agent.accepted_by.through.objects
    accepted.filter(agent__tenant_id=membership.tenant_id, user_id=membership.owner_id).delete()
    record("member.removed", membership, actor=actor, email=membership.owner.email)
    membership.delete()


@writing()
def disable_account(*, actor: Actor, membership_id: UUID) -> None:
    user_id = Membership.find(actor, membership_id).owner_id
    actor.require_admin()
    require_authority_over(user_id, admin_id=actor.person_id)
    memberships = list(Membership.unscoped.filter(owner_id=user_id).order_by("tenant_id"))
    for membership in memberships:
        require_another_admin(membership)
    theirs = Q(tenant_id__in=[each.tenant_id for each in memberships], owner_id=user_id)
    _shut_out(actor, EndReason.ACCOUNT_DISABLED, theirs, user_id)
    WebLogin.unscoped.filter(membership__in=memberships).delete()  # Or enabling the account would revive them.
    if User.objects.filter(pk=user_id, is_active=True).update(is_active=False):
        record_each("account.disabled", memberships, actor=actor)


def _shut_out(actor: Actor, reason: EndReason, theirs: Q, user_id: UUID) -> None:
    agents = Agent.unscoped.filter(theirs, revoked_at=None)
    _lock_with_clients(agents, user_id)
    _cut_off(actor, reason, theirs)
    for agent in agents:
        _revoke(agent, actor)


def _lock_with_clients(agents: QuerySet[Agent], owner_id: UUID) -> None:
    """Lock everyone for whom these agents could be opening a session at this moment."""
    lock_people({owner_id, *agents.exclude(accepted_by=None).values_list("accepted_by", flat=True)})


def _revoke(agent: Agent, actor: Actor) -> None:
    if Agent.unscoped.filter(pk=agent.pk, revoked_at=None).update(revoked_at=timezone.now()):
        record("agent.revoked", agent, actor=actor, name=agent.name)
        _cut_off(actor, EndReason.AGENT_REVOKED, Q(tenant_id=agent.tenant_id), agent)


def _cut_off(actor: Actor, reason: EndReason, whose: Q, agent: Agent | None = None) -> None:
    """A shared login ends too if the agent ever held it, since it may have kept the cookies."""
    end_sessions(
        Session.unscoped.filter(whose, Session.held_by(agent.pk) if agent else Q()), actor=actor, reason=reason
    )
    _stop(Task.unscoped.filter(whose, Q(agent=agent) if agent else Q(), state=Task.State.RUNNING), actor)


def _stop(running: QuerySet[Task], actor: Actor) -> None:
    tasks: list[Any] = list(running.values_list("id", "tenant_id", "owner_id", named=True))
    ids = id_set(task.id for task in tasks)
    Task.unscoped.filter(pk__in=ids).update(state=Task.State.STOPPED, finished_at=timezone.now())
    record_each("task.stopped", tasks, actor=actor)
    # A task may be waiting to join another agent's shared login, which goes on. Refusing that drops its lease.
    orphan(Action.unscoped.filter(task__in=ids, tier=Tier.SERIAL, kind=Request.JOIN_SESSION), actor=actor)
