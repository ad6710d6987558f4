"""One write at a time for each identity and business object."""

from datetime import datetime

from django.db.models import Q, QuerySet

from sessions_app.actions.models import UNRESOLVED, Action, State
from sessions_app.actions.states import with_current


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


def changed_by_another(action: Action) -> bool:
    """Whether another lease has written to the object since this action's agent last looked at it."""
    writes = Action.unscoped.filter(identity_id=action.identity_id, object_key=action.object_key, tier="serial")
    return (
        writes.filter(state=State.SUCCEEDED, finished_at__gt=action.looked_at).exclude(lease=action.lease_id).exists()
    )
