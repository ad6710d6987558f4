"""How many approvals wait for the viewer. Every open page asks, which also tells it when it has gone stale."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils import timezone
from django_htmx.http import trigger_client_event

from dashboard.web.core.pages import PageRequest, page
from sessions_app.actions.models import Action
from sessions_app.core.actors import Actor
from sessions_app.core.compiled import compiled


def waiting_for(actor: Actor, *, known_empty: bool = False) -> dict[str, int]:
    rows = [] if actor.is_agent or known_empty else _waiting(actor=actor, now=timezone.now())
    # An id starts with its time in milliseconds.
    return {"count": len(rows), "newest": max((row.id.int >> 80 for row in rows), default=0)}


@page(agents=True, any_factor=True)
def pulse(request: PageRequest) -> HttpResponse:
    return trigger_client_event(HttpResponse(status=204), "waiting", waiting_for(request.actor))


@compiled
def _waiting(*, actor: Actor, now: datetime) -> QuerySet[Any, Any]:
    return Action.owned_by(actor).filter(Action.waiting(now)).order_by("-id").values("id")[:999]
