"""What is live or waiting for a person, in each of their tenants. Only counts cross the tenant's edge."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Aggregate, Case, CharField, Count, Max, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Cast, Concat

from sessions_app.actions.models import Action, State
from sessions_app.core.actors import Actor
from sessions_app.core.compiled import compiled
from sessions_app.lifecycle.manual_flows import heads_a_flow
from sessions_app.sessions.listing import PAGE
from sessions_app.sessions.models import Alert, Lease, Mode, Session
from sessions_app.tenants.models import Agent, Membership

NEEDS_CHECKING = Q(tier="serial", state=State.NEEDS_CHECKING)


@dataclass
class Standing:
    live: int = 0
    approvals: int = 0
    flows: int = 0
    checks: int = 0
    alerts: int = 0
    listed: int = 0
    marks: str = ""  # Shows a change that leaves the counts as they were.

    @property
    def waiting(self) -> int:
        return self.approvals + self.flows + self.checks


Standings = defaultdict[UUID | None, Standing]


class Joined(Aggregate):
    function, output_field = "GROUP_CONCAT", CharField()
    template = "%(function)s(%(expressions)s, ' ')"

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, function="STRING_AGG", **extra)


def standings(actor: Actor, now: datetime) -> Standings:
    """Equal results mean that home has not changed. An agent's has only `listed` and `marks`."""
    found: Standings = defaultdict(Standing)
    for row in sorted(_tallies(actor=actor, now=now)):
        setattr(found[row.tenant_id], row.what, row.total)
        found[row.tenant_id].marks += row.mark
    return found


@compiled
def _tallies(*, actor: Actor, now: datetime) -> QuerySet[Any, Any]:
    if actor.is_agent:
        return _listed(actor, now)
    tenants = Membership.unscoped.filter(Q(owner_id=actor.user_id)).values("tenant_id")
    theirs, newest = Q(owner_id=actor.user_id, tenant_id__in=tenants), Cast(Max("created_at"), CharField())
    counted: dict[str, QuerySet[Any]] = {
        "live": Session.unscoped.filter(Session.live(now)),
        "approvals": Action.unscoped.filter(Action.waiting(now)),
        "flows": Action.unscoped.filter(heads_a_flow()),
        "checks": Action.unscoped.filter(NEEDS_CHECKING),
        "alerts": Alert.unscoped.filter(closed_at=None),
    }
    tallies = (_tally(what, rows.filter(theirs), newest) for what, rows in counted.items())
    return _listed(actor, now).union(*tallies, all=True)


def _listed(actor: Actor, now: datetime) -> QuerySet[Any, Any]:
    """The first page of live sessions, marked by all that can change in a row."""
    page = Session.owned_by(actor).filter(Session.live(now)).order_by("-id").values("id")[: PAGE + 1]
    held = Lease.visible_to(actor).filter(session=OuterRef("pk"), admitted=True, dropped_at=None)
    holders = Subquery(held.values("session").annotate(count=Count("*")).values("count"))
    # A subquery, since for a join PostgreSQL would read every agent.
    paused_at = Subquery(Agent.unscoped.filter(pk=OuterRef("agent_id")).values("paused_at"))
    parts = ("expires_at", paused_at, Case(When(mode=Mode.SHARED, then=holders)))
    mark = Concat("context", *(Cast(part, CharField()) for part in parts))
    return _tally("listed", Session.unscoped.filter(pk__in=page), Joined(mark))


def _tally(what: str, rows: QuerySet[Any], mark: Any) -> QuerySet[Any, Any]:
    return rows.values("tenant_id").annotate(what=Value(what), total=Count("*"), mark=mark)
