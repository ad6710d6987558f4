"""Requests that a task made before it crashed. Its new process knows nothing of them, and simply asks again."""

from django.utils import timezone

from sessions_app.actions import guards
from sessions_app.actions.asks import Ask
from sessions_app.actions.models import NOT_STARTED, Action, State
from sessions_app.actions.states import move, with_current
from sessions_app.sessions.holders import Holder, locked


def take_up(holder: Holder, ask: Ask, kind: str) -> Action | None:
    """The earlier request with these very details, approval and all.

    If there is none, those for the same object are cancelled, or they would head its queue until they expired.
    """
    holder = locked(holder)
    earlier = Action.unscoped.filter(
        identity_id=holder.identity_id, object_key=ask.object_key(holder), tier="serial", state__in=NOT_STARTED
    ).filter(lease_id=holder.lease_id, left_behind=True)
    usable = with_current(earlier, timezone.now()).filter(current__in=NOT_STARTED)
    if same := usable.filter(details_digest=ask.digest(holder, kind)).order_by("pk").first():
        guards.require_allowed_write(holder, ask, kind)
        earlier.filter(pk=same.pk).update(left_behind=False)
        return same
    move(earlier, State.CANCELLED, actor=holder.actor)
    return None
