"""A denied action goes to its person, who does it by hand in their own browser."""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from sessions_app.actions.approvals import own_action
from sessions_app.actions.kinds import Kind, Tier
from sessions_app.actions.models import Action, Flow
from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.changes import announce
from sessions_app.core.errors import Conflict
from sessions_app.core.transactions import writing
from sessions_app.lifecycle.ending import end_sessions
from sessions_app.sessions.models import EndReason, Session
from sessions_app.sessions.sites import recipe_link


def open_flows(actor: Actor) -> QuerySet[Action]:
    return Action.owned_by(actor).filter(heads_a_flow()).order_by("-id")


def heads_a_flow() -> Q:
    """An agent that keeps trying makes one flow, shown as its latest denial."""
    same = {name: OuterRef(name) for name in ("tenant", "owner", "identity", "session__site", "kind")}
    later = Action.unscoped.filter(Action.in_manual_flow(), pk__gt=OuterRef("pk"), **same)
    return Action.in_manual_flow() & ~Q(Exists(later))


def destination(action: Action) -> str:
    """A page of the session's site, from its recipe or by convention. Never an address that the agent gave."""
    site = action.session.site
    fallback = "/.well-known/change-password" if action.kind == Kind.CHANGE_PASSWORD else "/"
    return recipe_link(site, action.kind) or site.origin + fallback


def sessions_in_the_way(action: Action) -> QuerySet[Session]:
    on_site = {"identity_id": action.identity_id, "site__domain": action.session.site.domain}
    return Session.unscoped.filter(tenant_id=action.tenant_id, owner_id=action.owner_id, **on_site)


@writing()
def start_flow(*, actor: Actor, action_id: UUID) -> str:
    """End the identity's agent sessions on the site, and return where the person should go."""
    action = own_action(actor, action_id, tier=Tier.DENIED)
    if action.flow not in (Flow.OPEN, Flow.STARTED):
        raise Conflict(_("This has been closed already."), code="not_waiting")
    end_sessions(sessions_in_the_way(action), actor=actor, reason=EndReason.MANUAL_FLOW)
    action.session.site.confirmed_by.add(action.owner)
    _advance(action, Flow.STARTED, actor)
    return destination(action)


@writing()
def close_flow(*, actor: Actor, action_id: UUID, done: bool) -> None:
    _advance(own_action(actor, action_id, tier=Tier.DENIED), Flow.DONE if done else Flow.DISMISSED, actor)


def _advance(action: Action, to: Flow, actor: Actor) -> None:
    if action.flow in (to, Flow.DONE, Flow.DISMISSED):
        return
    same = {"identity_id": action.identity_id, "session__site": action.session.site_id, "kind": action.kind}
    alike = Action.owned_by(actor).filter(Action.in_manual_flow(), **same)
    announce(alike.values_list("pk", flat=True))
    alike.update(flow=to)
    record(f"manual_flow.{to}", action, actor=actor, kind=action.kind)
