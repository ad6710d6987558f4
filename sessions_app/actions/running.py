"""Starting an approved action, once, and recording what came of it."""

from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from sessions_app.actions import guards, queue
from sessions_app.actions.asks import Ask
from sessions_app.actions.kinds import Tier
from sessions_app.actions.models import UNRESOLVED, Action, State
from sessions_app.actions.states import move, with_current
from sessions_app.core.actors import Actor
from sessions_app.core.compiled import compiled
from sessions_app.core.errors import Conflict
from sessions_app.core.scoping import not_found, one
from sessions_app.core.text import tidy
from sessions_app.core.transactions import writing
from sessions_app.sessions.holders import Holder, locked, touch
from sessions_app.tenants.people import lock_people


def read_action(actor: Actor, action_id: UUID, *, lease_id: UUID | None = None) -> Action:
    """With a lease's token, only that lease's actions can be reached."""
    for action in _readable(actor=actor, action_id=action_id, lease_id=lease_id, now=timezone.now()):
        return action
    raise not_found()


@compiled
def _readable(*, actor: Actor, action_id: UUID, lease_id: UUID | None, now: datetime) -> QuerySet[Action]:
    actions = Action.visible_to(actor).filter(pk=action_id).select_related("session__site", "task")
    return with_current(actions if lease_id is None else actions.filter(lease_id=lease_id), now)


def start(holder: Holder, action_id: UUID, ask: Ask) -> Action:
    with writing():
        holder, now = locked(holder), timezone.now()
        action = read_action(holder.actor, action_id, lease_id=holder.lease_id)
        _require_startable(holder, action, ask)
        if queue.ahead_of(action, now):
            raise Conflict("Another write comes first. Wait until this action is ready.", code="object_busy")

        this = Action.unscoped.filter(pk=action.pk)
        if not queue.changed_by_another(action):
            move(this, State.RUNNING, actor=holder.actor, started_at=now)
            touch(holder, now)
            return read_action(holder.actor, action_id)
        this.update(looked_at=now)
    # Raised after the commit, so that the warning is given once.
    message = "Another task has changed this object since you asked. Look at it again, then start or ask anew."
    raise Conflict(message, code="object_changed")


def _require_startable(holder: Holder, action: Action, ask: Ask) -> None:
    guards.require_unpaused(holder)
    if action.started_at:
        raise Conflict(
            "This action was started before. Never send it again; look it up instead.", code="already_started"
        )
    if action.tier == Tier.SERIAL:
        guards.require_context(holder, ask.context, meant=ask.site_tenant)
    if action.current != State.APPROVED:
        raise Conflict(
            f"Only an approved action starts; this one is {action.current}.", code="not_approved", state=action.current
        )
    # Classified afresh: a rule may have changed while the action waited.
    if ask.digest(holder, ask.decide(holder).kind) != action.details_digest:
        raise Conflict(
            "These are not the details that were approved. Ask again with the new ones.", code="details_changed"
        )
    guards.require_allowed_write(holder, ask, action.kind)


@writing()
def report_result(
    *, actor: Actor, action_id: UUID, outcome: State, lease_id: UUID | None = None, note: str = ""
) -> Action:
    """From the agent, or from the person who looked it up. The same answer twice is a success."""
    lock_people([one(Action.owned_by(actor), action_id).owner_id])
    action = read_action(actor, action_id, lease_id=lease_id)
    if not action.started_at:
        raise Conflict(f"This action never started; it is {action.current}.", code="not_started")
    if action.state not in (*UNRESOLVED, outcome):
        raise Conflict(f"This action has its result already: {action.state}.", code="already_answered")
    finished_at = None if outcome == State.UNKNOWN else timezone.now()
    move(Action.unscoped.filter(pk=action.pk), outcome, actor=actor, finished_at=finished_at, note=tidy(note)[:500])
    return read_action(actor, action_id)


@writing()
def withdraw(*, actor: Actor, action_id: UUID, lease_id: UUID | None = None) -> Action:
    """The agent no longer wants it, so the person is not asked and nothing queues behind it. Twice is a success."""
    lock_people([one(Action.owned_by(actor), action_id).owner_id])
    if read_action(actor, action_id, lease_id=lease_id).started_at:
        raise Conflict("This action has started. Report its result instead.", code="already_started")
    move(Action.unscoped.filter(pk=action_id), State.CANCELLED, actor=actor, note="The agent withdrew this.")
    return read_action(actor, action_id)
