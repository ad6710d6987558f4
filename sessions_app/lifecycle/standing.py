"""What is live or waiting for a person, in each of their tenants. Only counts cross the tenant's edge."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import CharField, Count, Max, Q, QuerySet, Value
from django.db.models.functions import Cast

from sessions_app.actions.models import Action, State
from sessions_app.core.actors import Actor
from sessions_app.core.compiled import compiled
from sessions_app.sessions.models import Alert, Session
from sessions_app.tenants.models import Membership

NEEDS_CHECKING = Q(tier="serial", state=State.NEEDS_CHECKING)


@dataclass
class Standing:
    live: int = 0
    approvals: int = 0
    flows: int = 0
    checks: int = 0
    alerts: int = 0
    newest: str = ""  # Shows a change that leaves the counts as they were.

    @property
    def waiting(self) -> int:
        return self.approvals + self.flows + self.checks


Standings = defaultdict[UUID | None, Standing]


def standings(actor: Actor, now: datetime) -> Standings:
    actor.require_person()
    found: Standings = defaultdict(Standing)
    for row in sorted(_tallies(user_id=actor.user_id, now=now)):
        setattr(found[row.tenant_id], row.what, row.total)
        found[row.tenant_id].newest += row.newest
    return found


@compiled
def _tallies(*, user_id: UUID | None, now: datetime) -> QuerySet[Any, Any]:
    theirs = Q(owner_id=user_id, tenant_id__in=Membership.unscoped.filter(owner_id=user_id).values("tenant_id"))
    counted: dict[str, QuerySet[Any]] = {
        "live": Session.unscoped.filter(Session.live(now)),
        "approvals": Action.unscoped.filter(Action.waiting(now)),
        "flows": Action.unscoped.filter(Action.in_manual_flow()),
        "checks": Action.unscoped.filter(NEEDS_CHECKING),
        "alerts": Alert.unscoped.filter(closed_at=None),
    }
    first, *others = (
        rows.filter(theirs)
        .values("tenant_id")
        .annotate(what=Value(what), total=Count("*"), newest=Cast(Max("created_at"), CharField()))
        for what, rows in counted.items()
    )
    return first.union(*others, all=True)
