"""Asking: every action gets a tier, and a record."""

from datetime import datetime
from typing import Any

from django.utils import timezone

from sessiondesk.evidence.values import RANDOM_RUN
from sessions_app.actions import grants, guards
from sessions_app.actions.asks import Ask
from sessions_app.actions.classifier import Decision
from sessions_app.actions.kinds import Kind, Tier
from sessions_app.actions.left_behind import take_up
from sessions_app.actions.models import Action, Flow, Request, State
from sessions_app.audit.trail import record
from sessions_app.core.errors import Invalid, TooMany
from sessions_app.core.held_rows import store_before_reply
from sessions_app.core.ids import new_id
from sessions_app.core.inserts import insert
from sessions_app.core.transactions import writing
from sessions_app.evidence.windows import require_own_window
from sessions_app.sessions.holders import Holder, locked, moves_expiry, touch
from sessions_app.sessions.sites import redact
from sessions_app.tenants.models import Tenant

_BLANK = {field.attname: field.get_default() for field in Action._meta.concrete_fields}


def ask_gate(holder: Holder, ask: Ask) -> Action:
    guards.require_unpaused(holder)
    require_own_window(holder, ask.window)
    decision, now = ask.decide(holder), timezone.now()
    row = _row(holder, now) | {
        "kind": decision.kind.value,
        "tier": decision.tier.value,
        "reason": str(decision.reason),
        "method": ask.facts.method,
        "url": redact(ask.address, tenant_id=holder.tenant_id),
        # A bare token in a query, or the key of a JSON map, arrives as a name.
        "fields": [RANDOM_RUN.sub("~", name) for name in ask.facts.fields] or None,
        "window": ask.window,
        "site_tenant": holder.site_tenant,
    }
    if decision.tier == Tier.PARALLEL and not (decision.lowered or moves_expiry(holder, now)):
        # Most of the gate's work: a read in a burst, whose row is all that there is to store.
        row |= _allow(holder, ask, decision, now)
        store_before_reply(Action, row)
        return _as_stored(row)
    with writing():
        if holder.returns and decision.tier == Tier.SERIAL and (earlier := take_up(holder, ask, decision.kind)):
            return earlier
        row |= TIERS[decision.tier](holder, ask, decision, now)
        action = _store(row, holder)
        if decision.rule and decision.lowered:
            record("action.lowered_by_rule", action, actor=holder.actor, rule=decision.rule, kind=action.kind)
        touch(holder, now)
    return action


def ask_person(holder: Holder, request: Request, *, reason: str, amount: str = "") -> Action:
    """Put a request among the person's approvals. Call this holding their lock."""
    now = timezone.now()
    row = {"kind": request.value, "tier": Tier.SERIAL.value, "reason": reason, "url": f"{holder.origin}/"}
    shown = {"amount": amount, "site_tenant": holder.site_tenant}
    return _store(_row(holder, now) | row | shown | _wait_for_person(holder, now), holder)


def _allow(holder: Holder, ask: Ask, decision: Decision, now: datetime) -> dict[str, Any]:
    if ask.context:
        guards.require_context(holder, ask.context, meant=ask.site_tenant)
    if ask.site_tenant:
        guards.require_site_tenant(holder, ask.site_tenant)
    return {"state": State.ALLOWED.value}


def _deny(holder: Holder, ask: Ask, decision: Decision, now: datetime) -> dict[str, Any]:
    return {"state": State.DENIED.value, "flow": Flow.OPEN.value}


def _hold(holder: Holder, ask: Ask, decision: Decision, now: datetime) -> dict[str, Any]:
    for field in ("context", "object"):
        if not getattr(ask, field):
            raise Invalid(f"This is a write ({decision.kind}), so it needs {field}. {decision.reason}", field=field)
    holder = locked(holder)
    guards.require_allowed_write(holder, ask, decision.kind)
    provider = guards.provider_of(holder, ask) if decision.kind == Kind.SIGN_IN else ""
    details = {
        "object": ask.object,
        "object_key": ask.object_key(holder),
        "amount": ask.amount,
        "reversible": ask.reversible,
        "identity_provider": provider,
        "details_digest": ask.digest(holder, decision.kind),
        "looked_at": now,
    }
    if grant := grants.draw(holder, decision.kind, ask.address, provider=provider, now=now):
        deadline = now + grant.tenant.approval_time
        return details | {"state": State.APPROVED.value, "grant_id": grant.pk, "decided_at": now, "deadline": deadline}
    return details | _wait_for_person(holder, now)


TIERS = {Tier.PARALLEL: _allow, Tier.SERIAL: _hold, Tier.DENIED: _deny}


def _wait_for_person(holder: Holder, now: datetime) -> dict[str, Any]:
    tenant = Tenant.objects.get(pk=holder.tenant_id)
    if Action.unscoped.filter(Action.waiting(now), task_id=holder.task_id).count() >= tenant.waiting_limit:
        message = f"{tenant.waiting_limit} of this task's actions are waiting for a person already. Wait for those."
        raise TooMany(message, code="too_many_approvals", retry_after=10)
    return {"state": State.AWAITING_APPROVAL.value, "deadline": now + tenant.approval_time}


def _row(holder: Holder, now: datetime) -> dict[str, Any]:
    """Attribution comes from the token, and never from the body."""
    names = ("tenant_id", "owner_id", "agent_id", "task_id", "session_id", "lease_id", "identity_id")
    return {"id": new_id(), "created_at": now, **{name: getattr(holder, name) for name in names}}


def _store(row: dict[str, Any], holder: Holder) -> Action:
    insert(Action, [row])
    action = _as_stored(row)
    if action.tier != Tier.PARALLEL:  # A read's own row is its record.
        record(f"action.{action.state}", action, actor=holder.actor, kind=action.kind, site=holder.origin)
    return action


def _as_stored(row: dict[str, Any]) -> Action:
    whole = _BLANK | row  # Spares the model looking up each default.
    action = Action.from_db("default", whole.keys(), list(whole.values()))
    action.current = action.state
    return action
