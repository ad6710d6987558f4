"""A hosted browser's request at the gate. Its agent knows nothing of the desk, so this does the asking and starting."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from sessions_app.actions import grants, guards, running
from sessions_app.actions.asks import Ask
from sessions_app.actions.classifier import Decision
from sessions_app.actions.gate import ask_gate
from sessions_app.actions.kinds import Kind, Tier
from sessions_app.actions.models import NOT_STARTED, Action, State
from sessions_app.actions.states import with_current
from sessions_app.core.changes import announce
from sessions_app.core.errors import Conflict
from sessions_app.core.text import fold
from sessions_app.core.transactions import writing
from sessions_app.sessions.holders import Holder, locked
from sessions_app.sessions.models import Lease
from sessions_app.sessions.sites import covers, redact

# A click returns before its script has sent anything, so the agent's result can overtake the request.
CLICK_TO_REQUEST = timedelta(seconds=5)
DECISIONS_TOLD_FOR = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Tenants:
    """The site tenant as the site has just given it, as the page was loaded under, and as the request names it."""

    current: str = ""
    of_page: str = ""
    cached: str = ""


@dataclass(frozen=True, slots=True)
class Ruling:
    action: Action
    send: bool
    declared: bool = False  # The agent asked for this itself, and gives the result itself.


def rule_on(holder: Holder, request: Ask, tenants: Tenants) -> Ruling:
    with writing():
        holder = locked(holder)
        guards.require_unpaused(holder)
        ask, decision = _completed(holder, request)
        if decision.tier == Tier.SERIAL:
            _require_right_tenant(holder, ask, decision, tenants)
            if declared := _use_declared(holder, ask, decision):
                return Ruling(declared, send=True, declared=True)
        elif decision.tier == Tier.PARALLEL and tenants.cached:
            guards.require_site_tenant(holder, tenants.cached)
        action = _asked_before(holder, ask, decision) or _ask(holder, ask)
    if action.current == State.APPROVED:
        return Ruling(running.start(holder, action.pk, ask), send=True)
    return Ruling(action, send=action.current == State.ALLOWED)


def awaited(task_ids: list[UUID], now: datetime) -> QuerySet[Action]:
    """The stopped writes whose pages are waiting to hear of a decision."""
    stopped = Action.unscoped.filter(task__in=task_ids, intercepted=True, tier=Tier.SERIAL, started_at=None)
    newest = stopped.filter(Q(state__in=NOT_STARTED) | Q(created_at__gt=now - DECISIONS_TOLD_FOR)).order_by("-id")
    return with_current(newest, now)[: 50 * len(task_ids)]


def _completed(holder: Holder, request: Ask) -> tuple[Ask, Decision]:
    """Supply what a cooperating agent would have said."""
    ask = replace(request, context=holder.context, site_tenant=holder.site_tenant)
    if not covers(holder.origin, ask.address, extra_origins=holder.recipe.get("extra_origins", ())):
        kind = Kind.SIGN_IN.value if _is_provider(holder, ask.address.origin) else None
        ask = replace(ask, identity_provider=ask.address.origin, kind=kind)
    decision = ask.decide(holder)
    return replace(ask, object=(decision.object or redact(ask.address, tenant_id=holder.tenant_id))[:200]), decision


def _is_provider(holder: Holder, origin: str) -> bool:
    """A provider's steps (choose an account, consent, stay signed in) often show no sign of being a sign-in."""
    approved = grants.usable(timezone.now()).filter(lease_id=holder.lease_id, identity_provider=origin)
    return origin in holder.recipe.get("identity_providers", ()) or approved.exists()


def _require_right_tenant(holder: Holder, ask: Ask, decision: Decision, tenants: Tenants) -> None:
    lookup = holder.recipe.get("tenant")
    if not lookup or decision.kind == Kind.SIGN_IN or ask.identity_provider or ask.address.path == lookup.get("switch"):
        return
    if not tenants.current:
        message = "The site did not say which site tenant this login acts as. Is it signed in?"
        raise Conflict(message, code="wrong_tenant", meant=holder.site_tenant, current=guards.NOT_KNOWN)
    leased_for = Lease.unscoped.values_list("meant_site_tenant", flat=True).get(pk=holder.lease_id)
    for meant in filter(None, (tenants.current, tenants.cached, leased_for)):
        guards.require_site_tenant(holder, meant)
    if tenants.of_page and fold(tenants.of_page) != fold(tenants.current):
        message = f"This page was loaded under {tenants.of_page}; the site tenant is now {tenants.current}. Reload it."
        raise Conflict(message, code="stale_context", meant=tenants.of_page, current=tenants.current)


def _use_declared(holder: Holder, ask: Ask, decision: Decision) -> Action | None:
    """An action that the agent has had approved and has started covers one request to its address."""
    now = timezone.now()
    started = Q(state=State.RUNNING, deadline__gt=now) | Q(
        state=State.SUCCEEDED, finished_at__gt=now - CLICK_TO_REQUEST
    )
    url = redact(ask.address, tenant_id=holder.tenant_id)
    for action in _of_lease(holder).filter(started, intercepted=False, url=url, site_tenant=holder.site_tenant):
        is_sign_in = action.kind == Kind.SIGN_IN  # Which is approved for minutes at a time, so it covers nothing else.
        shown = decision.kind if is_sign_in else replace(ask, kind=action.kind).decide(holder).kind
        if shown == action.kind and action.method in ("", ask.facts.method):
            guards.require_allowed_write(holder, ask, action.kind)
            Action.unscoped.filter(pk=action.pk).update(intercepted=True)
            return action
    return None


def _asked_before(holder: Holder, ask: Ask, decision: Decision) -> Action | None:
    same = _of_lease(holder).filter(intercepted=True, details_digest=ask.digest(holder, decision.kind))
    return same.filter(current__in=NOT_STARTED).first()


def _ask(holder: Holder, ask: Ask) -> Action:
    action = ask_gate(holder, ask)
    if action.tier == Tier.SERIAL:
        Action.unscoped.filter(pk=action.pk).update(intercepted=True)
        announce([holder.host_id])
    return action


def _of_lease(holder: Holder) -> QuerySet[Any]:
    writes = Action.unscoped.filter(task_id=holder.task_id, lease_id=holder.lease_id, tier=Tier.SERIAL)
    return with_current(writes, timezone.now()).select_related("session__site")
