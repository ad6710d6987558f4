from typing import Any, Literal
from uuid import UUID

from ninja import Router
from pydantic import BaseModel, ConfigDict
from typing_extensions import TypedDict

from dashboard.api.actions import ActionOut, action_out
from dashboard.api.auth import KeyCall, agent_key
from dashboard.api.idempotency import idempotent
from dashboard.api.replies import Reply
from dashboard.api.tasks import LeaseOut, TaskOut, lease_out, task_out
from sessions_app.actions.models import Request
from sessions_app.recovery.checkpoints import save_checkpoint
from sessions_app.recovery.heartbeat import beat
from sessions_app.recovery.resuming import resume

router = Router(tags=["Recovery"], auth=agent_key)


class CheckpointIn(BaseModel):
    """Any JSON object: the page, the steps that are done, and the records that now exist on the site."""

    model_config = ConfigDict(extra="allow")


class SavedOut(TypedDict):
    dropped: list[str]


class ResumedOut(TypedDict):
    task: TaskOut
    checkpoint: dict[str, Any] | None
    done: list[ActionOut]
    unresolved: list[ActionOut]
    waiting: list[ActionOut]
    terms: Literal["whoami", "confirm", "sign_in"]
    reauthenticate: bool
    leases: list[LeaseOut]


@router.post("/tasks/{uuid:task_id}/checkpoint", response=SavedOut)
@idempotent
def checkpoint(request: KeyCall, task_id: UUID, body: CheckpointIn) -> Reply:
    """Replace the task's checkpoint. Members that hold a password, cookie or token are left out, and listed."""
    beat(actor=request.auth.actor, task_id=task_id)
    return Reply({"dropped": save_checkpoint(actor=request.auth.actor, task_id=task_id, state=dict(body))})


@router.post("/tasks/{uuid:task_id}/resume", response=ResumedOut)
def resume_task(request: KeyCall, task_id: UUID) -> Reply:
    """Come back after a crash. Look each `unresolved` action up on the site and report it; never send it again.

    Each live lease gets a new token. `reauthenticate` says that the person must sign in again before approving.
    """
    back = resume(actor=request.auth.actor, task_id=task_id)
    joins = {each.lease_id: action_out(each) for each in back.waiting if each.kind == Request.JOIN_SESSION}
    return Reply(
        {
            "task": task_out(back.task),
            "checkpoint": back.checkpoint,
            "done": [action_out(each) for each in back.done],
            "unresolved": [action_out(each) for each in back.unresolved],
            "waiting": [action_out(each) for each in back.waiting],
            "terms": back.terms.name,
            "reauthenticate": back.needs_sign_in,
            "leases": [lease_out(each, joins.get(each.lease.pk)) for each in back.leases],
        }
    )
