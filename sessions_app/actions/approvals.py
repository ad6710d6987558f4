"""The person's side of the gate."""

from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from sessions_app.actions import grants
from sessions_app.actions.kinds import Tier
from sessions_app.actions.models import NOT_STARTED, Action, Grant, Request, State
from sessions_app.actions.states import move, with_current
from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.changes import announce
from sessions_app.core.errors import Conflict, Forbidden
from sessions_app.core.scoping import one
from sessions_app.core.text import tidy
from sessions_app.core.transactions import writing
from sessions_app.sessions.models import Lease, Task
from sessions_app.tenants.people import lock_people


def inbox(actor: Actor) -> QuerySet[Action]:
    return Action.owned_by(actor).filter(Action.waiting(timezone.now())).order_by("id")


def own_action(actor: Actor, action_id: UUID, *, tier: Tier = Tier.SERIAL) -> Action:
    """An action that is this person's to decide, read under their lock. No admin decides for them."""
    actions = Action.owned_by(actor).filter(tier=tier)
    owner_id = one(actions, action_id).owner_id
    actor.require_person()
    lock_people([owner_id])
    return one(with_current(actions, timezone.now()).select_related("tenant", "task", "session__site"), action_id)


@writing()
def approve(*, actor: Actor, action_id: UUID, repeats: int = 0) -> Action:
    action, now = own_action(actor, action_id), timezone.now()
    if action.current != State.AWAITING_APPROVAL:
        if action.current == State.APPROVED or action.started_at:  # A second click.
            return action
        raise _too_late(action)
    if action.kind == Request.PERSON_SIGN_IN:
        raise Conflict(_("To answer this, take control of the browser and hand it back."), code="take_over")
    if needs_new_sign_in(actor, action.task):
        raise Forbidden(
            _("This task was away for a long time. Sign in again before you approve."), code="reauthenticate"
        )

    this = Action.unscoped.filter(pk=action.pk)
    move(this, State.APPROVED, actor=actor, decided_at=now, deadline=now + action.tenant.approval_time, note="")
    grants.extend(action, actor=actor, repeats=repeats, now=now)
    action.session.site.confirmed_by.add(action.owner)
    if action.kind == Request.JOIN_SESSION:
        _admit(action, actor)
    return action


def needs_new_sign_in(actor: Actor, task: Task) -> bool:
    return task.sign_in_after is not None and not (actor.signed_in_at and actor.signed_in_at > task.sign_in_after)


@writing()
def reject(*, actor: Actor, action_id: UUID, note: str = "") -> Action:
    """A person can also take an approval back, until the action starts."""
    action = own_action(actor, action_id)
    if action.current not in (*NOT_STARTED, State.REJECTED):
        raise _too_late(action)
    this = Action.unscoped.filter(pk=action.pk)
    if move(this, State.REJECTED, actor=actor, decided_at=timezone.now(), note=tidy(note)[:500]):
        # Otherwise the agent could ask again, and be approved in advance for what was just refused.
        for grant in grants.covering(action):
            grants.withdraw(actor=actor, grant_id=grant.pk)
    return action


def void_approvals(task: Task, *, actor: Actor) -> None:
    """After an interruption, whatever the person had approved waits for them again."""
    now = timezone.now()
    Grant.unscoped.filter(lease__task=task).update(remaining=0)
    move(
        task.actions.filter(Action.waiting(now, State.APPROVED)),
        State.AWAITING_APPROVAL,
        actor=actor,
        decided_at=None,
        grant=None,
        deadline=now + task.tenant.approval_time,
        note="The task was interrupted after this was approved, so it needs approving again.",
    )


def _admit(action: Action, actor: Actor) -> None:
    """Joining is the desk's own act, so it is done as soon as it is approved."""
    this, now = Action.unscoped.filter(pk=action.pk), timezone.now()
    Lease.unscoped.filter(pk=action.lease_id).update(admitted=True)
    this.update(state=State.SUCCEEDED, deadline=None, started_at=now, finished_at=now)
    record("session.joined", action.session, actor=actor, task=str(action.task_id))
    announce([action.session.host_id])


def _too_late(action: Action) -> Conflict:
    message = _("This is no longer waiting for you. Its state is: %(state)s.") % {"state": State(action.current).label}
    return Conflict(message, code="not_waiting")
