"""A person's answer for a write that left without a result."""

from uuid import UUID

from django.utils.translation import gettext

from sessions_app.actions.approvals import own_action
from sessions_app.actions.models import Action, State
from sessions_app.actions.running import report_result
from sessions_app.core.actors import Actor
from sessions_app.core.errors import Conflict
from sessions_app.core.transactions import writing

IN_DOUBT = (State.UNKNOWN, State.NEEDS_CHECKING)


@writing()
def settle(*, actor: Actor, action_id: UUID, outcome: State, note: str = "") -> Action:
    """Not while it is running: to say "it did not happen" then would let it be sent twice."""
    action = own_action(actor, action_id)
    if action.current not in (*IN_DOUBT, outcome):
        message = gettext("This does not need checking. Its state is: %(state)s.") % {"state": action.current_label}
        raise Conflict(message, code="not_waiting")
    return report_result(actor=actor, action_id=action_id, outcome=outcome, note=note)
