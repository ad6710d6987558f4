"""Pages about hosted browsers: a stopped write's preview, a session's WebSockets, and the hosts themselves."""

from typing import Any
from uuid import UUID

import orjson
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext

from dashboard.web.core.pages import OVERSEERS, PageRequest, page
from sessions_app.actions.models import Action
from sessions_app.core.actors import Actor
from sessions_app.core.scoping import not_found, one
from sessions_app.sessions import hosts
from sessions_app.sessions.models import Session
from sessions_app.sessions.viewing import view_of


def preview_of(actor: Actor, action: Action) -> dict[str, Any] | None:
    """What a stopped write would send, with its secrets masked."""
    values = _read(actor, action, "values") if action.intercepted else None
    return orjson.loads(values) if values else None


@page()
def screen(request: PageRequest, action_id: UUID) -> HttpResponse:
    image = _read(request.actor, one(Action.owned_by(request.actor), action_id), "screen")
    if image is None:
        raise not_found()
    return HttpResponse(image, content_type="image/jpeg", headers={"Cache-Control": "no-store"})


@page()
def websockets(request: PageRequest, session_id: UUID) -> HttpResponse:
    one(Session.owned_by(request.actor), session_id)
    if request.method == "POST":
        allowed = request.POST.get("allowed") == "yes"
        hosts.allow_websockets(actor=request.actor, session_id=session_id, allowed=allowed)
        messages.success(request, gettext("WebSockets are allowed.") if allowed else gettext("WebSockets are closed."))
    return redirect("session", session_id)


@page(roles=OVERSEERS)
def host_list(request: PageRequest) -> HttpResponse:
    """Hosts serve every tenant, so this shows their room and nothing of whose sessions they hold."""
    rows = [{"host": host, "free": max(host.capacity - load, 0)} for host, load in hosts.with_load(timezone.now())]
    return render(request, "hosts/list.html", {"rows": rows})


def _read(actor: Actor, action: Action, name: str) -> bytes | None:
    return view_of(actor=actor, session_id=action.session_id, name=name, subject=action.pk).read()


urlpatterns = [
    path("approvals/<uuid:action_id>/screen/", screen, name="approval_screen"),
    path("sessions/<uuid:session_id>/websockets/", websockets, name="session_websockets"),
    path("hosts/", host_list, name="hosts"),
]
