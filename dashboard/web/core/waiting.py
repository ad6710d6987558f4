"""How many approvals and manual flows wait. Every open page asks, which also tells it when it has gone stale."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils import timezone
from django_htmx.http import trigger_client_event

from dashboard.web.core.pages import PageRequest, page
from sessions_app.actions.kinds import Tier
from sessions_app.actions.models import Action
from sessions_app.core.actors import Actor
from sessions_app.core.compiled import compiled
from sessions_app.lifecycle.manual_flows import heads_a_flow


def waiting_for(actor: Actor, *, known_empty: bool = False) -> dict[str, int]:
    rows = [] if actor.is_agent or known_empty else _waiting(actor=actor, now=timezone.now())
    approvals = [row.id for row in rows if row.tier == Tier.SERIAL]
    newest = max((each.int >> 80 for each in approvals), default=0)  # An id starts with its time in milliseconds.
    return {"count": len(approvals), "newest": newest, "flows": len(rows) - len(approvals)}


@page(agents=True, any_factor=True)
def pulse(request: PageRequest) -> HttpResponse:
    return trigger_client_event(HttpResponse(status=204), "waiting", waiting_for(request.actor))


@compiled
def _waiting(*, actor: Actor, now: datetime) -> QuerySet[Any, Any]:
    own = Action.owned_by(actor).values("id", "tier")
    # A union, so that each half is answered from its own partial index.
    return own.filter(Action.waiting(now)).union(own.filter(heads_a_flow()), all=True).order_by("-id")[:999]
