"""Refusals and failures, as pages that say what happened and what to do next."""

import sys
from typing import Any

from django.apps import apps
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.api.problems import status_of
from dashboard.web.core.pages import is_poll
from dashboard.web.core.signing_in import is_htmx, previous_page
from sessions_app.core.errors import Forbidden, NotFound, Refusal
from sessions_app.core.scoping import TenantRow
from sessions_app.tenants.logins.people import as_member, memberships_of
from sessions_app.tenants.models import Membership

TITLES = {
    403: _("You cannot do that here"),
    404: _("Nothing here"),
    409: _("Nothing was changed"),
    429: _("Too many tries"),
    503: _("Not available just now"),
}


def refused(request: Any, refusal: Refusal) -> HttpResponse:
    if refusal.code == "stale_context":
        return _stale(request, refusal)
    if is_poll(request):  # The viewer can no longer see what the page shows, so it must not stay on screen.
        return HttpResponse(status=status_of(refusal), headers={"HX-Refresh": "true"})
    if isinstance(refusal, NotFound | Forbidden) and (membership := _tenant_of_link(request)):
        return render(request, "errors/other_tenant.html", {"membership": membership}, status=status_of(refusal))
    return _explained(request, status_of(refusal), refusal.message)


def _explained(request: HttpRequest, status: int, message: str) -> HttpResponse:
    facts = {"title": TITLES.get(status, _("That did not work")), "message": message, "back": previous_page(request)}
    return render(request, "errors/refused.html", facts, status=status)


def _stale(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if is_htmx(request):
        return HttpResponse(refusal.message, "text/plain; charset=utf-8", 409, headers={"Desk-State": "stale"})
    facts = {"stale": "stale", "message": refusal.message, "back": previous_page(request)}
    return render(request, "errors/stale.html", facts, status=409)


def _tenant_of_link(request: Any) -> Membership | None:
    """The person's other tenant in which this page's row is, going by the URL's `<model>_id` parameters."""
    viewer = request.viewer
    if not viewer or viewer.read_only or request.method != "GET":
        return None
    models = {f"{model.__name__.lower()}_id": model for model in apps.get_models() if issubclass(model, TenantRow)}
    named = [(models[name], pk) for name, pk in request.resolver_match.kwargs.items() if name in models]
    for membership in memberships_of(viewer.actor.user_id).exclude(tenant_id=viewer.actor.tenant_id):
        if any(model.visible_to(as_member(viewer.actor, membership)).filter(pk=pk).exists() for model, pk in named):
            return membership
    return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = gettext("The request was too large, could not be read, or named a host that this desk does not serve.")
    return _alone(400, gettext("That did not work"), message)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _explained(request, 403, gettext("Your account does not allow this."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _explained(request, 404, gettext("There is no page at this address."))


def forged(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = gettext("The form was too old, or your browser refuses cookies. Nothing was changed. Open it again.")
    return _explained(request, 403, message)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        response = _alone(503, str(TITLES[503]), gettext("The desk cannot reach its database. Try again in a moment."))
        response["Retry-After"] = "5"
        return response
    return _alone(500, gettext("Something went wrong"), gettext("The desk failed. Its log has the cause."))


def _alone(status: int, title: str, message: str) -> HttpResponse:
    """A page that needs neither the database nor the request."""
    return HttpResponse(render_to_string("errors/alone.html", {"title": title, "message": message}), status=status)
