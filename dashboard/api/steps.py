from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from ninja import Router
from pydantic import BaseModel, Field, WithJsonSchema
from typing_extensions import TypedDict

from dashboard.api.auth import KeyCall, LeaseCall, agent_key, lease_token
from dashboard.api.replies import Page, Reply
from sessiondesk.evidence.allow_list import STEP
from sessions_app.evidence.models import Step
from sessions_app.evidence.reading import WITH_SESSION, Place, beyond
from sessions_app.evidence.steps import MOST_STEPS, store_steps
from sessions_app.sessions.listing import PAGE
from sessions_app.sessions.models import Task

router = Router(tags=["Evidence"], auth=lease_token)

# The allow-list reads the steps, so it describes them too.
STEP_SCHEMA = {
    "type": "object",
    "required": [field.name for field in STEP if field.required],
    "properties": {field.name: {"type": field.json_type, "description": field.about} for field in STEP},
}


class StepsIn(BaseModel):
    steps: list[Annotated[Any, WithJsonSchema(STEP_SCHEMA)]] = Field(description=f"At most {MOST_STEPS}.")


class ReceiptOut(TypedDict):
    stored: int
    duplicates: int
    dropped: int
    trace_id: str


class StepOut(TypedDict):
    id: str
    parent: str | None
    traceparent: str
    task: UUID
    session: UUID
    identity: str
    site: str
    window: str
    kind: str
    url: str | None
    element: str | None
    result: str | None
    status: int | None
    screen: dict[str, Any] | None
    fields: list[str] | None
    body_fingerprint: str | None
    dropped: int
    at: datetime
    clock: str


@router.post("/steps", response=ReceiptOut)
def record_steps(request: LeaseCall, body: StepsIn) -> Reply:
    """Store a batch whole, or refuse it with the `index` of its first bad step. Other fields are dropped and counted.

    A batch that is sent again is stored once, if its steps have an `id` or an `at`, or it has an Idempotency-Key.
    """
    traceparent, key = (request.META.get(name, "") for name in ("HTTP_TRACEPARENT", "HTTP_IDEMPOTENCY_KEY"))
    receipt = store_steps(request.auth, body.steps, traceparent=traceparent, batch_key=key)
    return Reply({**asdict(receipt), "trace_id": request.auth.trace_id})


@router.get("/tasks/{uuid:task_id}/steps", response=Page[StepOut], auth=agent_key)
def list_steps(request: KeyCall, task_id: UUID, after: UUID | None = None) -> Reply:
    """A task's steps as they are kept, oldest first."""
    actor = request.auth.actor
    task = Task.find(actor, task_id)
    place = Place(Step.find(actor, after).at, after) if after else None
    steps = list(beyond(Step.visible_to(actor).filter(task=task), place).select_related(*WITH_SESSION)[: PAGE + 1])
    items = [step_out(step, task) for step in steps[:PAGE]]
    return Reply({"items": items, "next": steps[PAGE - 1].pk if len(steps) > PAGE else None})


def step_out(step: Step, task: Task) -> StepOut:
    session = step.window.lease.session
    return {
        "id": step.span,
        "parent": step.parent or None,
        "traceparent": f"00-{task.trace_id}-{step.span}-01",
        "task": task.pk,
        "session": session.pk,
        "identity": session.identity.name,
        "site": session.site.origin,
        "window": step.window.name,
        "kind": step.kind,
        "url": step.url or None,
        "element": step.element or None,
        "result": step.result or None,
        "status": step.status,
        "screen": step.screen,
        "fields": step.fields,
        "body_fingerprint": step.body_digest or None,
        "dropped": step.dropped,
        "at": step.local_time,
        "clock": step.clock,
    }
