from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.utils import timezone
from ninja import Query, Router
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from dashboard.api.auth import KeyCall, agent_key, any_key, management_key
from dashboard.api.fields import AnyCase, Seconds, Sentence, Url
from dashboard.api.idempotency import idempotent
from dashboard.api.replies import Page, Reply
from sessions_app.core.actors import Actor
from sessions_app.core.errors import Invalid
from sessions_app.core.scoping import not_found
from sessions_app.lifecycle import ending
from sessions_app.sessions.listing import PAGE, matching, session_rows, tasks_of
from sessions_app.sessions.models import Session, Verdict
from sessions_app.sessions.sites import parse_address

router = Router(tags=["Sessions"], auth=any_key)

LIVE = {"live": True, "ended": False, "all": None}


class Filter(BaseModel):
    site: Url | None = None
    person: Sentence | None = Field(None, description="An e-mail address.")

    def terms(self) -> dict[str, Any]:
        origin = None if self.site is None else parse_address(self.site, field="site").origin
        return {"origin": origin, "email": None if self.person is None else self.person.lower()}


class Listing(Filter):
    state: Annotated[Literal["live", "ended", "all"], AnyCase] = "live"
    after: UUID | None = Field(None, description="The `next` of the page before.")


class Selection(Filter):
    ids: list[UUID] | None = Field(None, max_length=10_000)
    agent: UUID | None = None
    all: bool = False


class ProofIn(BaseModel):
    verdict: Annotated[Literal["verified_gone", "still_valid", "inconclusive", "unverifiable"], AnyCase]
    detail: Sentence = ""


class TaskRef(TypedDict):
    id: UUID
    title: str


class SessionOut(TypedDict):
    id: UUID
    site: str
    identity: str
    person: str
    agent: str
    tasks: list[TaskRef]
    mode: str
    hosted: bool
    site_tenant: str | None
    state: Literal["live", "ended"]
    created_at: datetime
    expires_at: datetime
    ended_at: datetime | None
    end_reason: str | None
    ended_by: str | None
    verdict: str | None
    verdict_detail: str | None


class Ended(TypedDict):
    ended: int


@router.get("/sessions", response=Page[SessionOut])
def list_sessions(request: KeyCall, query: Query[Listing]) -> Reply:
    """Newest first, 50 to a page."""
    actor = request.auth.actor
    rows = session_rows(actor=actor, now=timezone.now(), live=LIVE[query.state], after=query.after, **query.terms())
    return Reply({"items": _all_out(rows[:PAGE], actor), "next": rows[PAGE - 1].id if rows[PAGE:] else None})


@router.get("/sessions/{uuid:session_id}", response=SessionOut)
def get_session(request: KeyCall, session_id: UUID, wait: Seconds = 0) -> Reply:
    """With `wait`, an ended session's reply is held until its first verdict."""
    actor = request.auth.actor
    for session in _all_out(session_rows(actor=actor, now=timezone.now(), session_id=session_id), actor):
        return Reply(session).hold(wait if session["verdict"] == Verdict.PENDING else 0, on=[session_id])
    raise not_found()


@router.get("/sessions/{uuid:session_id}/recipe", response=dict[str, Any], auth=agent_key)
def get_session_recipe(request: KeyCall, session_id: UUID) -> Reply:
    """The recipe of the session's site. It can be read after the end, to sign out and prove it."""
    return Reply(Session.find(request.auth.actor, session_id).site.recipe)


@router.post("/sessions/{uuid:session_id}/revoke", response=SessionOut)
def revoke_session(request: KeyCall, session_id: UUID) -> Reply:
    ending.revoke(actor=request.auth.actor, session_id=session_id)
    return get_session(request, session_id)


@router.post("/sessions/revoke", response=Ended, auth=management_key)
@idempotent
def revoke_sessions(request: KeyCall, body: Selection) -> Reply:
    """End every live session that matches all that is given, with the rights of the key's person."""
    if not body.all and all(each is None for each in (body.ids, body.site, body.person, body.agent)):
        raise Invalid("Say which sessions: ids, site, person or agent, or all.", field="all")
    sessions = matching(request.auth.actor, agent_id=body.agent, **body.terms())
    chosen = sessions if body.ids is None else sessions.filter(pk__in=body.ids)
    return Reply({"ended": ending.revoke_many(actor=request.auth.actor, sessions=chosen)})


@router.post("/sessions/{uuid:session_id}/proof", response=SessionOut, auth=agent_key)
def give_proof(request: KeyCall, session_id: UUID, body: ProofIn) -> Reply:
    """Say, once, what signing out of a reported session showed."""
    verdict = Verdict(body.verdict)
    ending.report_proof(actor=request.auth.actor, session_id=session_id, verdict=verdict, detail=body.detail)
    return get_session(request, session_id)


def _all_out(rows: list[Any], actor: Actor) -> list[SessionOut]:
    tasks = tasks_of(rows, actor)
    return [session_out(row, tasks[row.id]) for row in rows]


def session_out(row: Any, tasks: list[tuple[UUID, str]]) -> SessionOut:
    return {
        "id": row.id,
        "site": row.origin,
        "identity": row.identity_name,
        "person": row.email,
        "agent": row.agent_name,
        "tasks": [{"id": task_id, "title": title} for task_id, title in tasks],
        "mode": row.mode,
        "hosted": row.hosted,
        "site_tenant": row.site_tenant or None,
        "state": "live" if row.live else "ended",
        "created_at": row.created_at,
        "expires_at": row.expires_at,
        "ended_at": None if row.live else row.ended_at or row.expires_at,
        "end_reason": row.end_reason or None,
        "ended_by": row.ended_by or None,
        "verdict": None if row.live else row.verdict or Verdict.PENDING,
        "verdict_detail": row.verdict_detail or None,
    }
