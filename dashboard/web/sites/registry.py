"""The list of sites, and one site's page."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.forms import confirm, form_for, refusals_on, render_form
from dashboard.web.core.pages import ADMINS, OVERSEERS, PageRequest, page
from dashboard.web.core.paging import paginate
from dashboard.web.core.signing_in import local_path
from dashboard.web.sites.shown import rules_of
from sessions_app.actions.policy import register_site, unregister_site, version_of
from sessions_app.sessions.models import Site


class SiteForm(forms.Form):
    origin = forms.CharField(
        label=_("Address"),
        help_text=_("Such as shop.example. It covers the rest of that domain; an IP address covers only itself."),
        widget=forms.TextInput({"inputmode": "url", "spellcheck": "false"}),
    )


@page(roles=OVERSEERS)
def sites(request: PageRequest) -> HttpResponse:
    registered, query = request.GET.get("show") != "other", request.GET.get("q", "").replace("\0", "").strip()
    found = Site.visible_to(request.actor).filter(registered=registered, origin__icontains=query).defer("recipe_text")
    tabs = [
        (request.path, gettext("Registered"), registered),
        (f"{request.path}?show=other", gettext("Named only by agents"), not registered),
    ]
    listed = {"page": paginate(request, found, "origin"), "registered": registered, "query": query, "tabs": tabs}
    return render(request, "sites/list.html", listed)


@page(roles=ADMINS)
def new_site(request: PageRequest) -> HttpResponse:
    form = form_for(request, SiteForm, initial={"origin": request.GET.get("origin", "")})
    if form.is_valid():
        with refusals_on(form):
            added = register_site(actor=request.actor, **form.cleaned_data)
            messages.success(request, gettext("%s is registered.") % added.name)
            draft = request.GET.get("next")  # Such as the rule that the admin was about to add.
            return redirect(local_path(request, draft)) if draft else redirect("site", added.pk)
    return render_form(request, form, "sites/new.html", back=reverse("sites"))


@page(roles=OVERSEERS)
def site(request: PageRequest, site_id: UUID) -> HttpResponse:
    found = Site.find(request.actor, site_id)
    can_edit = request.actor.is_admin and found.registered
    shown = {"site": found, "rules": rules_of(found), "seen": version_of(found), "can_edit": can_edit}
    return render(request, "sites/site.html", shown)


@page(roles=ADMINS)
def unregister(request: PageRequest, site_id: UUID) -> HttpResponse:
    found = Site.find(request.actor, site_id)
    if request.method == "POST":
        unregister_site(actor=request.actor, site_id=site_id)
        messages.success(request, gettext("%s is no longer registered.") % found.name)
        return redirect("sites")
    effects = [
        gettext("Its recipe and rules are deleted, so the end of a session there can no longer be proved."),
        gettext("Agents can still open it, unless it is at a private address. Live sessions stay open."),
    ]
    title, back = gettext("Unregister %s?") % found.name, reverse("site", args=[site_id])
    return confirm(request, title=title, effects=effects, button=gettext("Unregister"), back=back)
