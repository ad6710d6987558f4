"""Which agents may keep notes beyond one session."""

from uuid import UUID

from django.db.models import QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.errors import Forbidden, Invalid
from sessions_app.core.scoping import one
from sessions_app.core.transactions import writing
from sessions_app.notes.models import NoteGrant, Scope
from sessions_app.tenants.models import Agent

SCOPES = list(Scope)


def scopes_of(agent_id: UUID) -> list[Scope]:
    widest = NoteGrant.unscoped.filter(agent_id=agent_id).values_list("scope", flat=True).first()
    return SCOPES[: SCOPES.index(Scope(widest or Scope.SESSION)) + 1]


def require_granted(agent_id: UUID, scope: Scope) -> None:
    if scope != Scope.SESSION and scope not in scopes_of(agent_id):
        message = f"The {scope.value} scope needs an admin's grant, on the Isolation page. Use the session scope."
        raise Forbidden(message, field="scope")


def agents_with_scope(actor: Actor) -> QuerySet[Agent]:
    """The agents that can hold a lease, each with its `widest` scope."""
    agents = Agent.visible_to(actor).filter(revoked_at=None).exclude(kind=Agent.Kind.MANAGEMENT)
    return agents.annotate(widest=Coalesce("note_grant__scope", Value(Scope.SESSION.value)))


@writing()
def grant(*, actor: Actor, agent_id: UUID, scope: str) -> Agent:
    """Set an agent's widest scope. `session` withdraws its grant, at once."""
    agent = one(agents_with_scope(actor), agent_id)
    actor.require_admin()
    if scope not in Scope.values:
        raise Invalid(_("Choose a scope."), field="scope")
    if scope != (was := agent.widest):  # type: ignore[attr-defined]
        NoteGrant.unscoped.update_or_create(agent=agent, defaults={"tenant_id": agent.tenant_id, "scope": scope})
        record("agent.note_scope_changed", agent, actor=actor, name=agent.name, was=was, scope=scope)
    return agent
