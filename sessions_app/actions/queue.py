"""One write at a time for each identity and business object."""

from collections import defaultdict
from datetime import datetime

from django.db.models import F, Q, QuerySet

from sessions_app.actions.models import UNRESOLVED, Action, State
from sessions_app.actions.states import with_current
from sessions_app.core.actors import Actor

MOST_SHOWN = 200


def ahead_of(action: Action, now: datetime) -> QuerySet[Action]:
    """What must finish before this action can start. One that still waits for its person holds up nothing."""
    same_object = Q(object_key=action.object_key)
    approved_first = Action.waiting(now, State.APPROVED)
    if action.decided_at:
        approved_first &= Q(decided_at__lt=action.decided_at) | Q(decided_at=action.decided_at, pk__lt=action.pk)
    # An order whose fate is unknown may be this very order under another name.
    in_doubt = Q(kind=action.kind, session__site__domain=action.session.site.domain, current__in=UNRESOLVED[1:])

    writes = Action.unscoped.filter(tenant_id=action.tenant_id, owner_id=action.owner_id, tier="serial")
    open_writes = writes.filter(identity_id=action.identity_id, state__in=(State.APPROVED, *UNRESOLVED))
    blocking = (same_object & (Q(state__in=UNRESOLVED) | approved_first)) | in_doubt
    return with_current(open_writes, now).filter(blocking).exclude(pk=action.pk).order_by("decided_at", "pk")


def queues(actor: Actor, now: datetime) -> list[list[Action]]:
    """The person's approved and unfinished writes: one list for each object, in the order in which they go."""
    writes = (
        Action.owned_by(actor).filter(tier="serial", state__in=(State.APPROVED, *UNRESOLVED)).exclude(object_key="")
    )
    under_way = with_current(writes, now).filter(Q(current__in=(State.APPROVED, *UNRESOLVED)))
    in_turn = under_way.order_by(F("started_at").asc(nulls_last=True), "decided_at", "pk")
    lines = defaultdict(list)
    for action in in_turn.select_related("task", "identity", "session__site")[:MOST_SHOWN]:
        lines[action.object_key].append(action)
    return list(lines.values())


def changed_by_another(action: Action) -> bool:
    """Whether another lease has written to the object since this action's agent last looked at it."""
    writes = Action.unscoped.filter(identity_id=action.identity_id, object_key=action.object_key, tier="serial")
    return (
        writes.filter(state=State.SUCCEEDED, finished_at__gt=action.looked_at).exclude(lease=action.lease_id).exists()
    )
