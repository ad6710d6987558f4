"""Home: what needs a decision, then alerts, then what is live."""

from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from dashboard.web.core.pages import PageRequest, page
from dashboard.web.core.paging import CURSORS, PAGE_SIZE, Page, capped_count, page_of
from dashboard.web.sessions.rows import list_rows, page_of_sessions
from dashboard.web.sessions.tables import LiveTable
from sessions_app.actions.models import Action
from sessions_app.core.actors import Actor
from sessions_app.core.compiled import compiled
from sessions_app.lifecycle.manual_flows import heads_a_flow
from sessions_app.lifecycle.standing import NEEDS_CHECKING, Standing, Standings, standings
from sessions_app.sessions.alerts import open_alerts
from sessions_app.sessions.models import Session
from sessions_app.tenants.logins.people import memberships_of
from sessions_app.tenants.models import Agent

SHOWN = 5  # Of each kind of thing that waits; its own page has the rest.
LIVE_FIELDS = (
    *("id", "origin", "site_tenant", "read", "title", "agent_name", "identity_name"),
    *("expires_at", "ended_at", "live", "paused", "hosted", "mode", "verdict"),
)


class HomeRequest(PageRequest):
    standings: Standings  # Read for the version, and kept for the page.


def _version(request: HomeRequest) -> object:
    request.standings = standings(request.actor, timezone.now())
    return request.standings


@page(agents=True, version=_version)
def home(request: HomeRequest) -> HttpResponse:
    actor, now = request.actor, timezone.now()
    rows = _live_page(request, now)
    facts: dict[str, Any] = {"table": LiveTable(request, exclude=["end"] if actor.is_agent else []).showing(rows)}
    if actor.is_agent:
        facts["live"] = capped_count(_live(actor, now))
    else:
        facts |= _for_a_person(actor, now, request.standings)
        facts["has_agent"] = bool(rows) or Agent.owned_by(actor).filter(revoked_at=None).exists()
    return render(request, "sessions/home.html", facts)


def _for_a_person(actor: Actor, now: datetime, elsewhere: Standings) -> dict[str, Any]:
    here = elsewhere.pop(actor.tenant_id, Standing())
    others = memberships_of(actor.user_id) if elsewhere else []
    return {
        "here": here,
        "nothing_waits": not (here.approvals or here.flows),  # Saves the title and the menu from asking again.
        "live": f"{here.live:,}",
        "approvals": here.approvals and _actions(actor, Action.waiting(now)),
        "flows": here.flows and _actions(actor, heads_a_flow()),
        "checks": here.checks and _actions(actor, NEEDS_CHECKING),
        "alerts": here.alerts and open_alerts(actor).order_by("-id")[:SHOWN],
        "others": [(each.tenant, elsewhere[each.tenant_id]) for each in others if each.tenant_id in elsewhere],
    }


def _actions(actor: Actor, which: Q) -> QuerySet[Action]:
    actions = Action.owned_by(actor).filter(which).select_related("session__site", "task", "identity")
    return actions.order_by("id")[:SHOWN]


def _live(actor: Actor, now: datetime) -> QuerySet[Session]:
    return Session.owned_by(actor).filter(Session.live(now))


def _live_page(request: PageRequest, now: datetime) -> Page:
    if any(name in request.GET for name in CURSORS):
        return page_of_sessions(request, _live(request.actor, now))
    rows = _newest(actor=request.actor, now=now)
    return page_of(request, rows[:PAGE_SIZE], earlier=False, later=len(rows) > PAGE_SIZE)


@compiled
def _newest(*, actor: Actor, now: datetime) -> QuerySet[Any, Any]:
    return list_rows(_live(actor, now), now).values(*LIVE_FIELDS).order_by("-id")[: PAGE_SIZE + 1]
