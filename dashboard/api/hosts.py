"""What a browser host calls about itself and its sessions."""

import hashlib
from typing import Annotated, Any, Literal
from uuid import UUID

import orjson
from django.conf import settings
from django.http import HttpRequest
from ninja import Router
from ninja.security import HttpBearer
from pydantic import BaseModel, Field, StringConstraints
from typing_extensions import TypedDict

from dashboard.api.auth import Call, identify
from dashboard.api.fields import Name, Seconds, Sentence
from dashboard.api.replies import Reply
from sessions_app.core.errors import Forbidden
from sessions_app.core.keys import KeyKind, kind_of
from sessions_app.core.scoping import one
from sessions_app.lifecycle import host_work, hosting
from sessions_app.sessions import hosts
from sessions_app.sessions.models import Host, Verdict

HostCall = Call[Host]
Boot = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{32}$")]
Count = Annotated[int, Field(ge=0, lt=2**31)]


class HostKey(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Host:
        if kind_of(token) != KeyKind.HOST:
            identify(token)
            raise Forbidden("This call takes a host key.", code="wrong_credential")
        return hosts.host_with_key(token)


host_key = HostKey()
router = Router(tags=["Browser hosts"], auth=host_key)


class BootIn(BaseModel):
    boot: Boot = Field(description="Random, and new for each start of the host's process.")


class HelloIn(BootIn):
    url: str = Field(pattern=r"^wss?://[!-~]+$", max_length=200, description="Where agents and the desk reach it.")
    capacity: int = Field(ge=1, le=10_000)


class ReportIn(BaseModel):
    id: UUID
    connected: list[UUID] = Field(max_length=1000, description="The leases whose agents are connected.")
    dropped_writes: Count
    closed_sockets: Count


class HeartbeatIn(BaseModel):
    sessions: list[ReportIn] = Field(max_length=10_000)


class SiteTenantIn(BaseModel):
    site_tenant: Name


class HostProofIn(BaseModel):
    verdict: Literal["verified_gone", "still_valid", "inconclusive", "unverifiable"]
    detail: Sentence = ""


class TermsOut(TypedDict):
    ticket_key: str
    public_url: str
    lost_after: float


class WorkOut(TypedDict):
    version: str
    sessions: list[dict[str, Any]]
    checks: list[dict[str, Any]]


class Noted(TypedDict):
    pass


@router.post("/host/hello", response=TermsOut)
def hello(request: HostCall, body: HelloIn) -> Reply:
    """Start taking sessions. Those that an earlier process held with this key end as lost."""
    host = hosting.arrive(request.auth, **dict(body))
    lost_after = hosts.LOST_AFTER.total_seconds()
    return Reply({"ticket_key": hosts.ticket_key(host), "public_url": settings.PUBLIC_URL, "lost_after": lost_after})


@router.get("/host/work", response=WorkOut)
def work(request: HostCall, boot: Boot, seen: Name = "", wait: Seconds = 0) -> Reply:
    """All that this host should be running. The reply is held while its `version` is the one `seen`."""
    hosting.require_current(request.auth, boot)
    work = host_work.work_for(request.auth)
    listed = {"sessions": work.sessions, "checks": work.checks}
    version = hashlib.sha256(orjson.dumps(listed)).hexdigest()
    reply = Reply({"version": version, **listed})
    return reply.hold(wait, on=work.watched, recheck_at=work.next_due) if version == seen else reply


@router.post("/host/heartbeat", response=Noted)
def heartbeat(request: HostCall, body: HeartbeatIn) -> Reply:
    hosting.mark_alive(request.auth)
    for report in body.sessions:
        host_work.take_report(request.auth, report.id, **report.model_dump(exclude={"id"}))
    return Reply({})


@router.post("/host/goodbye", response=Noted)
def goodbye(request: HostCall, body: BootIn) -> Reply:
    """End this host's sessions, and give it no more. Their proofs may follow."""
    hosting.require_current(request.auth, body.boot)
    hosting.leave(request.auth)
    return Reply({})


@router.post("/host/sessions/{uuid:session_id}/site-tenant", response=Noted)
def site_tenant(request: HostCall, session_id: UUID, body: SiteTenantIn) -> Reply:
    host_work.take_site_tenant(request.auth, session_id, body.site_tenant)
    return Reply({})


@router.post("/host/sessions/{uuid:session_id}/proof", response=Noted)
def proof(request: HostCall, session_id: UUID, body: HostProofIn) -> Reply:
    hosting.accept_proof(request.auth, session_id, verdict=Verdict(body.verdict), detail=body.detail)
    return Reply({})


@router.post("/host/sessions/{uuid:session_id}/lost", response=Noted)
def lost(request: HostCall, session_id: UUID) -> Reply:
    """The browser crashed or never started."""
    sessions = hosts.sessions_of(request.auth)
    hosting.lose_sessions(sessions.filter(pk=one(sessions, session_id).pk), actor=hosts.actor_of(request.auth))
    return Reply({})
