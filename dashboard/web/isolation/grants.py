from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.forms import form_for, render_form
from dashboard.web.core.pages import ADMINS, OVERSEERS, PageRequest, page
from dashboard.web.core.paging import paginate
from sessions_app.core.scoping import one
from sessions_app.notes.grants import agents_with_scope, grant
from sessions_app.notes.models import Scope

MEANINGS = {
    Scope.SESSION: _("Only in the session that wrote them"),
    Scope.AGENT: _("Also in its other sessions"),
    Scope.TENANT: _("Also with other agents that have this grant"),
}


class GrantForm(forms.Form):
    scope = forms.ChoiceField(label=_("Where may it share notes?"), choices=MEANINGS, widget=forms.RadioSelect)


@page(roles=OVERSEERS)
def isolation(request: PageRequest) -> HttpResponse:
    shown = paginate(request, agents_with_scope(request.actor).select_related("owner"))
    agents = [(agent, Scope(agent.widest)) for agent in shown]
    return render(request, "isolation/overview.html", {"page": shown, "agents": agents})


@page(roles=ADMINS)
def change_grant(request: PageRequest, agent_id: UUID) -> HttpResponse:
    agent = one(agents_with_scope(request.actor), agent_id)
    form = form_for(request, GrantForm, initial={"scope": agent.widest})  # type: ignore[attr-defined]
    if form.is_valid():
        grant(actor=request.actor, agent_id=agent_id, **form.cleaned_data)
        messages.success(request, gettext("The grant of %s is saved.") % agent.name)
        return redirect("isolation")
    lede = gettext("Only notes written for sharing are shared, and never with another identity or person.")
    title = gettext("Notes of %s") % agent.name
    return render_form(request, form, title=title, lede=lede, button=gettext("Save"), back=reverse("isolation"))
