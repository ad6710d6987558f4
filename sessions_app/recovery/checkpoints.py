"""An agent's own note of where its task has got to. It may hold business data, so it is kept encrypted."""

from typing import Any
from uuid import UUID

import orjson
from cryptography.fernet import InvalidToken
from django.utils import timezone

from sessiondesk.evidence.masking import without_credentials
from sessions_app.core.actors import Actor
from sessions_app.core.errors import Invalid, TooLarge
from sessions_app.core.sealing import seal, unseal
from sessions_app.core.transactions import writing
from sessions_app.recovery.models import Checkpoint
from sessions_app.sessions.models import Task
from sessions_app.sessions.tasks import locked_task, require_running

MOST_BYTES = 256 * 1024


@writing()
def save_checkpoint(*, actor: Actor, task_id: UUID, state: dict[str, Any]) -> list[str]:
    """Replace the task's checkpoint. Returns the paths of the credentials that were left out of it."""
    task = locked_task(actor, task_id)
    require_running(task)
    _require_within_limits(state)
    dropped: list[str] = []
    sealed = seal(orjson.dumps(without_credentials(state, dropped)).decode(), purpose=_purpose(task))
    Checkpoint.objects.update_or_create(task=task, defaults={"sealed": sealed, "saved_at": timezone.now()})
    return dropped


def last_checkpoint(task: Task) -> dict[str, Any] | None:
    try:
        state: dict[str, Any] = orjson.loads(unseal(Checkpoint.objects.get(task=task).sealed, purpose=_purpose(task)))
    except (Checkpoint.DoesNotExist, InvalidToken):  # The second, if the desk's secret has changed.
        return None
    return state


def _require_within_limits(state: dict[str, Any]) -> None:
    try:
        size = len(orjson.dumps([[[[state]]]]))  # With the levels that a reply puts around it.
    except orjson.JSONEncodeError:
        raise Invalid("This checkpoint is nested too deeply.", field="body") from None
    if size > MOST_BYTES:
        raise TooLarge(f"A checkpoint can have at most {MOST_BYTES // 1024} KB.", field="body")


def _purpose(task: Task) -> str:
    return f"checkpoint:{task.pk}"
