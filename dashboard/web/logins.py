"""The person's own logins to the desk, their current tenant, and the way in for an agent's read-only link."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext, ngettext

from dashboard.web.core.accounts import whereabouts
from dashboard.web.core.forms import confirm, form_for
from dashboard.web.core.pages import PageRequest, page, public
from dashboard.web.core.signing_in import local_path
from sessions_app.core.errors import Conflict
from sessions_app.core.scoping import one
from sessions_app.tenants.founding import may_found_tenant
from sessions_app.tenants.logins import people
from sessions_app.tenants.logins.agent_links import open_agent_link


class SwitchForm(forms.Form):
    tenant = forms.SlugField()
    next = forms.CharField(required=False)


@page(any_factor=True)
def tenants(request: PageRequest) -> HttpResponse:
    form = form_for(request, SwitchForm)
    if not form.is_valid():
        mine = people.memberships_of(request.actor.user_id)
        return render(request, "logins/tenants.html", {"memberships": mine, "may_add": may_found_tenant(request.actor)})
    tenant = people.switch_tenant(request.viewer, slug=form.cleaned_data["tenant"]).tenant
    names = {"old": request.viewer.tenant_name, "new": tenant.name}
    messages.success(request, gettext("Switched from %(old)s to %(new)s.") % names)
    return redirect(local_path(request, form.cleaned_data["next"]))


@page()
def logins(request: PageRequest) -> HttpResponse:
    found = people.logins_of(request.actor).select_related("agent", "membership__tenant").order_by("-seen_at")
    return render(request, "logins/list.html", {"logins": found[:200]})


@page(recent=True)
def end_logins(request: PageRequest, weblogin_id: UUID | None = None) -> HttpResponse:
    login = one(people.logins_of(request.actor), weblogin_id) if weblogin_id else None
    if request.method == "POST":
        count = people.end_other_logins(request.viewer, only=weblogin_id)
        messages.success(request, ngettext("Ended %d login.", "Ended %d logins.", count) % count)
        return redirect("logins")
    title, button = gettext("End all your other logins?"), gettext("End all others")
    if login:
        title = gettext("End the login from %s?") % login.address if login.address else gettext("End that login?")
        button = gettext("End this login")
    effects = [gettext("Whoever is there must sign in again."), gettext("Your agents' sessions go on.")]
    return confirm(request, title=title, effects=effects, button=button, back=reverse("logins"))


@public
def agent_link(request: Any) -> HttpResponse:
    if request.viewer and not request.viewer.read_only:
        # Otherwise a link could sign a person out, and show them an agent's view in place of their own.
        raise Conflict(gettext("This link is for an agent's browser, and you are signed in here as a person."))
    open_agent_link(request.GET.get("token", ""), request.session, **whereabouts(request))
    return redirect("home")


urlpatterns = [
    path("tenants/", tenants, name="tenants"),
    path("logins/", logins, name="logins"),
    path("logins/end/", end_logins, name="end_logins"),
    path("logins/<uuid:weblogin_id>/end/", end_logins, name="end_logins"),
    path("read-only/", agent_link, name="agent_link"),
]
