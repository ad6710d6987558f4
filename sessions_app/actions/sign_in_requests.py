"""An agent asks its person to sign in for it. The request waits among the approvals until the browser is back."""

from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from sessiondesk.evidence.masking import mask_text
from sessions_app.actions import guards
from sessions_app.actions.gate import ask_person
from sessions_app.actions.models import Action, Request, State
from sessions_app.actions.states import move, with_current
from sessions_app.core.actors import Actor
from sessions_app.core.errors import Conflict
from sessions_app.core.transactions import writing
from sessions_app.sessions.holders import Holder, locked, touch


@writing()
def request_sign_in(holder: Holder, *, reason: str) -> Action:
    """A lease that asks again while it waits gets the same request, so its person is asked once."""
    holder, now = locked(holder), timezone.now()
    guards.require_unpaused(holder)
    if holder.host_id is None:
        message = "A person can sign in only through a hosted browser. Take a lease with hosted set to true."
        raise Conflict(message, code="not_hosted")
    touch(holder, now)
    earlier = with_current(waiting_on(holder.session_id, now), now).filter(lease_id=holder.lease_id).first()
    return earlier or ask_person(holder, Request.PERSON_SIGN_IN, reason=mask_text(reason))


def waiting_on(session_id: UUID, now: datetime) -> QuerySet[Action]:
    requests = Action.unscoped.filter(session_id=session_id, kind=Request.PERSON_SIGN_IN)
    return requests.filter(Action.waiting(now)).order_by("pk")


def keep_waiting(session_id: UUID, *, until: datetime) -> None:
    """A request does not expire under the hands of the person who is answering it."""
    waiting_on(session_id, timezone.now()).filter(deadline__lt=until).update(deadline=until)


def answer(session_id: UUID, *, actor: Actor) -> None:
    """One sign-in answers every task that shares the login. Call this holding the person's lock."""
    now = timezone.now()
    for request in move(waiting_on(session_id, now), State.APPROVED, actor=actor, decided_at=now):
        Action.unscoped.filter(pk=request.pk).update(state=State.SUCCEEDED, started_at=now, finished_at=now)
        request.session.site.confirmed_by.add(request.owner)
