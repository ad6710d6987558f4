from collections.abc import Iterable
from typing import Any

from django.dispatch import Signal
from django.utils import timezone

from sessions_app.audit.models import AuditEvent
from sessions_app.core.actors import Actor
from sessions_app.core.inserts import insert

# Sent inside the transaction, with `event`, `subjects` and `detail`, for what must be stored along with the change.
recorded = Signal()


def record(event: str, subject: Any, *, actor: Actor, **detail: object) -> None:
    """Write the audit row for a change, inside the transaction that makes it. Details never hold a secret."""
    record_each(event, [subject], actor=actor, **detail)


def record_each(event: str, subjects: Iterable[Any], *, actor: Actor, **detail: object) -> None:
    """A subject has an `id` and a `tenant_id`, and an `owner_id` if it concerns one person."""
    subjects = list(subjects)
    shared = {
        "at": timezone.now(),
        "event": event,
        "via": actor.via.value,
        "actor": actor.label,
        "actor_user_id": None if actor.is_agent else actor.user_id,
        "detail": detail,
    }
    about = (
        {"tenant_id": each.tenant_id, "subject_id": each.id, "owner_id": getattr(each, "owner_id", None)}
        for each in subjects
    )
    insert(AuditEvent, [shared | each for each in about])
    recorded.send(None, event=event, subjects=subjects, detail=detail)
