"""What people and webhooks are told about, and what each message holds."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import F, TextChoices
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from sessions_app.actions.models import Action, Request
from sessions_app.core.batches import BATCH
from sessions_app.sessions.models import Alert, Session


class Event(TextChoices):
    APPROVAL_WAITING = "approval.waiting", _("An approval is waiting")
    SIGN_IN_REQUESTED = "sign_in.requested", _("An agent asks its person to sign in")
    ACTION_DENIED = "action.denied", _("An action was denied")
    NEEDS_CHECKING = "action.needs_checking", _("An action needs checking")
    VERIFICATION_FAILED = "verification.failed", _("A login may have outlived its session")
    SESSION_MISUSED = "session.misused", _("An agent misused a session")
    SESSION_OPENED = "session.opened", _("A session was opened")
    SESSION_ENDED = "session.ended", _("A session ended")
    TEST = "desk.test", _("A test message")


POSTED: list[Event] = [event for event in Event if event != Event.TEST]
MAILED: list[Event] = [event for event in POSTED if event not in (Event.SESSION_OPENED, Event.SESSION_ENDED)]

FROM_AUDIT = {
    "action.awaiting_approval": Event.APPROVAL_WAITING,
    "action.denied": Event.ACTION_DENIED,
    "action.needs_checking": Event.NEEDS_CHECKING,
    "session.alert": Event.VERIFICATION_FAILED,
    "session.opened": Event.SESSION_OPENED,
    "session.ended": Event.SESSION_ENDED,
}
MISUSES = (Alert.Kind.LATE_USE, Alert.Kind.FOREIGN_WINDOW)
ACTION_PAGES: dict[str, str] = {
    Event.APPROVAL_WAITING: "approval",
    Event.SIGN_IN_REQUESTED: "approval",
    Event.ACTION_DENIED: "manual_flow",
    Event.NEEDS_CHECKING: "settle_action",
}


def event_of(audit_event: str, subject: Any, detail: dict[str, Any]) -> Event:
    event = FROM_AUDIT[audit_event]
    if event == Event.APPROVAL_WAITING and subject.kind == Request.PERSON_SIGN_IN:
        return Event.SIGN_IN_REQUESTED
    if event == Event.VERIFICATION_FAILED and detail["kind"] in MISUSES:
        return Event.SESSION_MISUSED
    return event


def facts_of(event: Event, ids: list[UUID]) -> Iterator[dict[str, Any]]:
    """No more than an admin may see, and none of an agent's free text: a message leaves the desk."""
    if event in ACTION_PAGES:
        rows: Any = Action.unscoped.all()
        own = {"action_id": "id", "session_id": "session_id", "kind": "kind", "deadline": "deadline"}
        own |= {"site": "session__site__origin"}
    else:
        rows = Session.unscoped.all()
        own = {"session_id": "id", "site": "site__origin", "end_reason": "end_reason", "verdict": "verdict"}
    columns = own | {
        "tenant": "tenant__slug",
        "person": "owner__email",
        "agent": "agent__name",
        "trace_id": "task__trace_id",
    }
    for start in range(0, len(ids), BATCH):
        batch = rows.filter(pk__in=ids[start : start + BATCH])
        for row in batch.values_list("id", *map(F, columns.values())):
            yield {"id": row[0], **{name: value or None for name, value in zip(columns, row[1:], strict=True)}}


def link_to(event: str, subject_id: UUID | None) -> str:
    """A link only opens a page, and only for someone who is signed in. It decides nothing."""
    page = reverse(ACTION_PAGES.get(event, "session"), args=[subject_id]) if subject_id else "/"
    return f"{settings.PUBLIC_URL}{page}"
