"""What a person sends while they have control needs no approval. Denied kinds still belong in their own browser."""

from uuid import UUID

from sessiondesk.addresses import Address
from sessions_app.actions.asks import classify_in_session
from sessions_app.actions.classifier import Decision, Facts
from sessions_app.actions.kinds import Kind, Tier
from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor, Via
from sessions_app.core.errors import Conflict
from sessions_app.core.scoping import one
from sessions_app.core.transactions import writing
from sessions_app.lifecycle.take_overs import held_on
from sessions_app.sessions.hosts import sessions_of
from sessions_app.sessions.models import Host


def rule_on_own_write(host: Host, session_id: UUID, address: Address, facts: Facts) -> Decision:
    """Only the kind is kept: even an address or a field's name can hold something that was typed."""
    session = one(sessions_of(host).select_related("site", "owner"), session_id)
    if not held_on(session.pk).exists():
        raise Conflict("The person no longer has control of this browser.", code="not_in_control")
    decision = classify_in_session(session.site, address, facts)
    if decision.tier != Tier.PARALLEL and decision.kind != Kind.OTHER_WRITE:  # Pages send those unprompted.
        person = Actor(via=Via.WEB, label=session.owner.email, tenant_id=session.tenant_id, user_id=session.owner_id)
        event = "session.own_write_denied" if decision.tier == Tier.DENIED else "session.own_write"
        with writing():
            record(event, session, actor=person, act=decision.kind.value)
    return decision
