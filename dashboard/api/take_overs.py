"""An agent asks its person to sign in, and a host reports on the browser that the person has taken over."""

from uuid import UUID

from ninja import Router
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from dashboard.api.actions import ActionOut, action_out
from dashboard.api.asks import RequestIn
from dashboard.api.auth import LeaseCall, lease_token
from dashboard.api.fields import Sentence
from dashboard.api.hosts import HostCall, Noted, host_key
from dashboard.api.idempotency import idempotent
from dashboard.api.replies import Reply
from sessions_app.actions.kinds import Tier
from sessions_app.actions.sign_in_requests import request_sign_in
from sessions_app.lifecycle.own_writes import rule_on_own_write
from sessions_app.lifecycle.take_overs import confirm_hand_back
from sessions_app.sessions.sites import parse_address

router = Router(tags=["Take-over"], auth=host_key)


class SignInIn(BaseModel):
    reason: Sentence = Field("", description="Shown to the person, as the agent's own words.")


class HandedBackIn(BaseModel):
    take_over: UUID


class OwnWriteOut(TypedDict):
    send: bool
    kind: str


@router.post("/sign-in-requests", response={201: ActionOut}, auth=lease_token)
@idempotent
def ask(request: LeaseCall, body: SignInIn) -> Reply:
    """Ask the person to sign in through the hosted browser. The action has `succeeded` once they hand it back."""
    return Reply(action_out(request_sign_in(request.auth, reason=body.reason)), 201)


@router.post("/host/sessions/{uuid:session_id}/own-writes", response=OwnWriteOut)
def own_write(request: HostCall, session_id: UUID, body: RequestIn) -> Reply:
    """Ask about a request that the person in control has made."""
    address = parse_address(body.url, field="url")
    decision = rule_on_own_write(request.auth, session_id, address, body.facts(address))
    return Reply({"send": decision.tier != Tier.DENIED, "kind": decision.kind})


@router.post("/host/sessions/{uuid:session_id}/handed-back", response=Noted)
def handed_back(request: HostCall, session_id: UUID, body: HandedBackIn) -> Reply:
    """The person's windows are gone, and the agents have theirs again."""
    confirm_hand_back(request.auth, session_id, body.take_over)
    return Reply({})
