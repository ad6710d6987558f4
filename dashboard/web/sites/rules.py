"""Adding and removing a site's rules."""

import re
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.forms import form_for, refusals_on, render_form
from dashboard.web.core.pages import ADMINS, PageRequest, page
from dashboard.web.sites.shown import KIND_CHOICES, METHOD_CHOICES
from sessiondesk.addresses import REDACTED, Address
from sessions_app.actions.kinds import Tier, tier_of
from sessions_app.actions.models import Action
from sessions_app.actions.policy import add_rule, remove_rule
from sessions_app.core.scoping import not_found
from sessions_app.sessions.models import Site
from sessions_app.sessions.sites import registered_site


class RuleForm(forms.Form):
    method = forms.ChoiceField(label=_("Method"), choices=METHOD_CHOICES, initial="POST")
    path = forms.CharField(
        label=_("Path"),
        help_text=_("Such as /search, /orders/{id}/cancel, /billing/* or /index.php?do=search"),
        widget=forms.TextInput({"spellcheck": "false"}),
    )
    kind = forms.ChoiceField(label=_("What the request does"), choices=KIND_CHOICES, initial="other_write")
    object = forms.CharField(
        label=_("Business object (optional)"),
        required=False,
        help_text=_("Writes to one object run one at a time. Such as: order {id}"),
    )


@page(roles=ADMINS)
def new_rule(request: PageRequest, site_id: UUID) -> HttpResponse:
    site = Site.find(request.actor, site_id)
    form = form_for(request, RuleForm, initial=request.GET.dict())
    if form.is_valid():
        with refusals_on(form):
            add_rule(actor=request.actor, site_id=site_id, **form.cleaned_data)
            messages.success(request, gettext("The rule is saved, and in force now."))
            return redirect("site", site_id)
    return render_form(request, form, "sites/rule.html", site=site, back=reverse("site", args=[site_id]))


@page(roles=ADMINS)
def remove(request: PageRequest, site_id: UUID) -> HttpResponse:
    Site.find(request.actor, site_id)
    if request.method == "POST":
        if not re.fullmatch(r"[0-9]{1,4}", number := request.POST.get("number", "")):
            raise not_found()
        remove_rule(actor=request.actor, site_id=site_id, number=int(number), seen=request.POST.get("seen", ""))
        messages.success(request, gettext("The rule is removed."))
    return redirect("site", site_id)


@page()
def rule_from_action(request: PageRequest, action_id: UUID) -> HttpResponse:
    """Admins do not see other people's actions, so a member gets a link that tells an admin only what a rule needs."""
    action = Action.find(request.actor, action_id)
    address = Address.parse(action.url)
    site = registered_site(address, tenant_id=action.tenant_id) or action.session.site
    url = new_rule_url(site, method=action.method, path=REDACTED.sub("*", address.path), kind=action.kind)
    if request.actor.is_admin:
        return redirect(url)
    return render(request, "sites/ask_admin.html", {"site": site, "link": settings.PUBLIC_URL + url})


def new_rule_url(site: Site, *, method: str, path: str, kind: str) -> str:
    method = method or ("GET" if tier_of(kind) is Tier.PARALLEL else "POST")
    return reverse("new_rule", args=[site.pk], query={"method": method, "path": path, "kind": kind})
