"""Where a person is sent to do by hand what no agent may do."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext

from dashboard.web.approvals import INBOX_LIMIT, SHOWN
from dashboard.web.core.pages import PageRequest, page
from dashboard.web.core.paging import paginate
from sessions_app.actions.kinds import Tier
from sessions_app.actions.models import Action
from sessions_app.core.errors import Invalid
from sessions_app.core.scoping import one
from sessions_app.lifecycle import manual_flows
from sessions_app.sessions.models import Session
from sessions_app.sessions.sites import is_familiar


@page()
def flows(request: PageRequest) -> HttpResponse:
    denied = Action.owned_by(request.actor).filter(tier=Tier.DENIED).select_related(*SHOWN)
    facts = {
        "open": manual_flows.open_flows(request.actor).select_related(*SHOWN)[:INBOX_LIMIT],
        "closed": paginate(request, denied.exclude(Action.in_manual_flow())),
    }
    return render(request, "manual_flows/list.html", facts)


@page()
def flow(request: PageRequest, action_id: UUID) -> HttpResponse:
    action = one(Action.owned_by(request.actor).filter(tier=Tier.DENIED).select_related(*SHOWN), action_id)
    if request.method == "POST":
        _advance(request, action_id)
        return redirect("manual_flow", action_id)
    facts = {
        "action": action,
        "destination": manual_flows.destination(action),
        "live": manual_flows.sessions_in_the_way(action).filter(Session.live(timezone.now())).count(),
        "unfamiliar": not is_familiar(action.session.site, user_id=action.owner_id),
    }
    return render(request, "manual_flows/flow.html", facts)


def _advance(request: PageRequest, action_id: UUID) -> None:
    match request.POST.get("step"):
        case "start":
            manual_flows.start_flow(actor=request.actor, action_id=action_id)
        case "done" | "dismiss" as step:
            manual_flows.close_flow(actor=request.actor, action_id=action_id, done=step == "done")
        case _:
            raise Invalid(gettext("Use one of the page's buttons."), field="step")


urlpatterns = [
    path("manual/", flows, name="manual_flows"),
    path("manual/<uuid:action_id>/", flow, name="manual_flow"),
]
