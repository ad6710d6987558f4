from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from ninja import Router
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from dashboard.api.asks import ActionIn
from dashboard.api.auth import AnyCall, LeaseCall, agent_key_or_lease, lease_token
from dashboard.api.fields import AnyCase, Name, Seconds
from dashboard.api.idempotency import idempotent
from dashboard.api.replies import Reply
from sessions_app.actions import running
from sessions_app.actions.asks import classify_for_tenant
from sessions_app.actions.gate import ask_gate
from sessions_app.actions.kinds import Tier
from sessions_app.actions.models import NOT_STARTED, UNRESOLVED, Action, Flow, State
from sessions_app.actions.queue import ahead_of
from sessions_app.core.errors import Invalid
from sessions_app.recovery.heartbeat import beat_if_due
from sessions_app.sessions.holders import Holder
from sessions_app.sessions.sites import parse_address

router = Router(tags=["The gate"], auth=lease_token)


class ResultIn(BaseModel):
    outcome: Annotated[Literal["succeeded", "failed", "unknown"], AnyCase] = Field(
        description="`failed` means that nothing happened on the site. If the write may have landed, say `unknown`."
    )


class DecisionOut(TypedDict):
    tier: str
    kind: str
    reason: str


class ActionOut(DecisionOut):
    id: UUID
    state: str
    url: str
    object: str | None
    amount: str | None
    note: str | None
    deadline: datetime | None
    ready: bool
    waits_behind: list[UUID]
    approval_url: str | None
    handover_url: str | None
    manual_flow: str | None


@router.post("/classify", response=DecisionOut, auth=agent_key_or_lease)
def classify(request: AnyCall, body: ActionIn) -> Reply:
    """What the gate would make of a request, given the body of `POST /actions`. Nothing is recorded."""
    if isinstance(request.auth, Holder):
        decision = body.ask().decide(request.auth)
    else:
        address = parse_address(body.url, field="url")
        decision = classify_for_tenant(request.auth.tenant_id, address, body.facts(address), declared=body.kind or None)
    return Reply({"tier": decision.tier, "kind": decision.kind, "reason": str(decision.reason)})


@router.post("/actions", response={201: ActionOut})
@idempotent
def ask(request: LeaseCall, body: ActionIn) -> Reply:
    """Ask to act. A read is `allowed`, a write waits for approval, and a denied action carries a `handover_url`."""
    if not (body.kind or body.method):
        raise Invalid("Give the action's kind, or at least its method.", field="kind")
    return Reply(action_out(ask_gate(request.auth, body.ask())), 201)


@router.get("/actions/{uuid:action_id}", response=ActionOut, auth=agent_key_or_lease)
def get_action(request: AnyCall, action_id: UUID, wait: Seconds = 0, seen: Name = "") -> Reply:
    """With `wait`, the reply is held while there is a person, a queue or a result to wait for.

    With `seen`, it is held for as long as the action is in that state.
    """
    action = running.read_action(request.auth.actor, action_id, lease_id=_lease_id(request))
    beat_if_due(request.auth.actor, action.task)
    out = action_out(action)
    if not (action.current == seen if seen else _is_waiting(out)):
        return Reply(out)
    ids = [action.pk, action.lease_id, action.session_id]
    if action.current == State.APPROVED:
        ids += [*out["waits_behind"], action.identity_id]
    times = (action.deadline, action.session.expires_at)
    due = min((time for time in times if time and time > timezone.now()), default=None)
    return Reply(out).hold(wait, on=ids, recheck_at=due)


@router.post("/actions/{uuid:action_id}/start", response=ActionOut)
def start(request: LeaseCall, action_id: UUID, body: ActionIn) -> Reply:
    """Send the same body again. This answers 200 once, whatever the Idempotency-Key; only then send the write."""
    return Reply(action_out(running.start(request.auth, action_id, body.ask())))


@router.post("/actions/{uuid:action_id}/result", response=ActionOut, auth=agent_key_or_lease)
def report_result(request: AnyCall, action_id: UUID, body: ResultIn) -> Reply:
    """With the agent key, this also works after the lease has ended."""
    actor, outcome = request.auth.actor, State(body.outcome)
    action = running.report_result(actor=actor, action_id=action_id, outcome=outcome, lease_id=_lease_id(request))
    beat_if_due(actor, action.task)
    return Reply(action_out(action))


@router.post("/actions/{uuid:action_id}/withdraw", response=ActionOut, auth=agent_key_or_lease)
def withdraw(request: AnyCall, action_id: UUID) -> Reply:
    """Take back an action that has not started."""
    action = running.withdraw(actor=request.auth.actor, action_id=action_id, lease_id=_lease_id(request))
    return Reply(action_out(action))


def action_out(action: Action) -> ActionOut:
    state = action.current
    ahead = [each.pk for each in ahead_of(action, timezone.now())] if state == State.APPROVED else []
    return {
        "id": action.pk,
        "tier": action.tier,
        "kind": action.kind,
        "reason": action.reason,
        "state": state,
        "url": action.url,
        "object": action.object or None,
        "amount": action.amount or None,
        "note": action.note or None,
        "deadline": action.deadline,
        "ready": state == State.APPROVED and not ahead,
        "waits_behind": ahead,
        "approval_url": _page("approval", action) if action.tier == Tier.SERIAL else None,
        "handover_url": _page("manual_flow", action) if action.tier == Tier.DENIED else None,
        "manual_flow": action.flow or None,
    }


def _page(name: str, action: Action) -> str:
    return f"{settings.PUBLIC_URL}{reverse(name, args=[action.pk])}"


def _is_waiting(action: ActionOut) -> bool:
    unsettled = action["state"] in (*NOT_STARTED, *UNRESOLVED) and not action["ready"]
    return unsettled or action["manual_flow"] in (Flow.OPEN, Flow.STARTED)


def _lease_id(request: AnyCall) -> UUID | None:
    return request.auth.lease_id if isinstance(request.auth, Holder) else None
