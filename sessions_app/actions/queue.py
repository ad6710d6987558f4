"""One write at a time for each identity and business object."""

from collections import defaultdict
from datetime import datetime
from uuid import UUID

from django.db.models import F, Q, QuerySet

from sessions_app.actions.models import UNRESOLVED, Action, State
from sessions_app.actions.states import with_current
from sessions_app.core.actors import Actor
from sessions_app.core.compiled import compiled

MOST_SHOWN = 200
MOST_AHEAD = 20


def ahead_of(action: Action, now: datetime) -> list[Action]:
    """The first of what must finish before this action can start. One that waits for its person holds up nothing."""
    names = ("id", "tenant_id", "owner_id", "identity_id", "object_key", "kind", "decided_at")
    return _ahead(now=now, domain=action.session.site.domain, **{name: getattr(action, name) for name in names})


@compiled
def _ahead(
    *, now: datetime, id: UUID, object_key: str, kind: str, domain: str, decided_at: datetime | None, **whose: UUID
) -> QuerySet[Action]:
    approved_first = Action.waiting(now, State.APPROVED)
    if decided_at is not None:
        approved_first &= Q(decided_at__lt=decided_at) | Q(decided_at=decided_at, pk__lt=id)
    # An order whose fate is unknown may be this very order under another name.
    in_doubt = Q(kind=kind, session__site__domain=domain, current__in=UNRESOLVED[1:])

    open_writes = Action.unscoped.filter(**whose, tier="serial", state__in=(State.APPROVED, *UNRESOLVED))
    blocking = (Q(object_key=object_key) & (Q(state__in=UNRESOLVED) | approved_first)) | in_doubt
    ahead = with_current(open_writes, now).filter(blocking).exclude(pk=id)
    return ahead.select_related("task").order_by("decided_at", "pk")[:MOST_AHEAD]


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
