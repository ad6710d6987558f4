from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from ninja import Router
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from dashboard.api.actions import ActionOut, action_out
from dashboard.api.auth import KeyCall, agent_key
from dashboard.api.fields import AnyCase, Line, Name, Sentence, Url
from dashboard.api.idempotency import idempotent
from dashboard.api.replies import Reply
from dashboard.api.sessions import SessionOut, session_out
from sessions_app.lifecycle.opening import open_lease
from sessions_app.lifecycle.tasks import begin_task, finish_task
from sessions_app.recovery.heartbeat import beat, is_interrupted
from sessions_app.sessions.leases import IssuedLease
from sessions_app.sessions.listing import row_of_lease
from sessions_app.sessions.models import Mode, Task

router = Router(tags=["Tasks"], auth=agent_key)


class TaskIn(BaseModel):
    title: Line = Field(description="What pages show.")
    instruction: str | None = Field(None, max_length=100_000, description="Only a keyed fingerprint of it is kept.")
    person: Sentence = Field("", description="For a service agent: the e-mail address of the member it acts for.")


class LeaseIn(BaseModel):
    site: Url
    identity: Name = Field(description="A name, made on first use.")
    mode: Annotated[Mode, AnyCase] = Mode.ISOLATED
    site_tenant: Name = ""
    may: list[Name] | None = Field(None, max_length=30, description="Serial kinds, or any_write. Default: sign_in.")
    ttl_seconds: int | None = None
    hosted: bool = False


class FinishIn(BaseModel):
    outcome: Annotated[Literal["succeeded", "failed", "cancelled"], AnyCase]


class TaskOut(TypedDict):
    id: UUID
    title: str
    trace_id: str
    state: str
    interrupted: bool
    created_at: datetime
    finished_at: datetime | None


class LeaseOut(TypedDict):
    id: UUID
    token: str | None
    cdp_url: str | None
    may: list[str]
    site_tenant: str | None
    session: SessionOut
    approval: ActionOut | None


@router.post("/tasks", response={201: TaskOut})
@idempotent
def create_task(request: KeyCall, body: TaskIn) -> Reply:
    """Start a task. A `traceparent` header gives it its trace id."""
    task = begin_task(
        actor=request.auth.actor,
        title=body.title,
        instruction=body.instruction or "",
        person=body.person,
        traceparent=request.META.get("HTTP_TRACEPARENT", ""),
    )
    return Reply(task_out(task), 201)


@router.get("/tasks/{uuid:task_id}", response=TaskOut)
def get_task(request: KeyCall, task_id: UUID) -> Reply:
    return Reply(task_out(Task.find(request.auth.actor, task_id)))


@router.post("/tasks/{uuid:task_id}/leases", response={201: LeaseOut, 202: LeaseOut})
@idempotent
def create_lease(request: KeyCall, task_id: UUID, body: LeaseIn) -> Reply:
    """Open a session, or join a shared one. With 202, the token works once the person grants `approval`."""
    beat(actor=request.auth.actor, task_id=task_id)
    opened = open_lease(actor=request.auth.actor, task_id=task_id, **dict(body))
    approval = action_out(opened.approval) if opened.approval else None
    return Reply(lease_out(opened.issued, approval), 202 if approval else 201)


@router.post("/tasks/{uuid:task_id}/heartbeat", response=TaskOut)
def heartbeat(request: KeyCall, task_id: UUID) -> Reply:
    """Say that the task is alive. This extends no session."""
    beat(actor=request.auth.actor, task_id=task_id)
    return get_task(request, task_id)


@router.post("/tasks/{uuid:task_id}/finish", response=TaskOut)
def finish(request: KeyCall, task_id: UUID, body: FinishIn) -> Reply:
    """End the task's isolated sessions, and let go of its shared ones."""
    return Reply(task_out(finish_task(actor=request.auth.actor, task_id=task_id, outcome=Task.State(body.outcome))))


def task_out(task: Task) -> TaskOut:
    return {
        "id": task.pk,
        "title": task.title,
        "trace_id": task.trace_id,
        "state": task.state,
        "interrupted": is_interrupted(task),
        "created_at": task.created_at,
        "finished_at": task.finished_at,
    }


def lease_out(issued: IssuedLease, approval: ActionOut | None = None) -> LeaseOut:
    lease = issued.lease
    return {
        "id": lease.pk,
        "token": issued.token,
        "cdp_url": issued.cdp_url,
        "may": lease.may,
        "site_tenant": lease.meant_site_tenant or None,
        "session": session_out(row_of_lease(lease), [(lease.task_id, lease.task.title)]),
        "approval": approval,
    }
