"""A person's identities: the hats under which their agents sign in."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.forms import form_for, refusals_on, render_form
from dashboard.web.core.pages import PageRequest, page
from dashboard.web.core.paging import paginate
from sessions_app.core.scoping import one
from sessions_app.sessions.models import Session
from sessions_app.tenants.identities import identity_named, rename_identity
from sessions_app.tenants.models import Identity


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=60)


@page()
def identities(request: PageRequest) -> HttpResponse:
    actor, form = request.actor, form_for(request, NameForm)
    if form.is_valid():
        with refusals_on(form):
            identity = identity_named(actor=actor, owner_id=actor.person_id, **form.cleaned_data)
            messages.success(request, gettext("Agents can sign in as %s.") % identity.name)
            return redirect("identities")
    shown = paginate(request, Identity.owned_by(actor), "key")
    live = Session.owned_by(actor).filter(Session.live(timezone.now()))
    counts = dict(live.values_list("identity_id").annotate(Count("id")))
    listed = [(each, counts.get(each.pk, 0)) for each in shown]
    return render_form(request, form, "agents/identities.html", page=shown, identities=listed)


@page()
def rename(request: PageRequest, identity_id: UUID) -> HttpResponse:
    identity = one(Identity.owned_by(request.actor), identity_id)
    form = form_for(request, NameForm, initial={"name": identity.name})
    if form.is_valid():
        with refusals_on(form):
            rename_identity(actor=request.actor, identity_id=identity_id, **form.cleaned_data)
            messages.success(request, gettext("Renamed."))
            return redirect("identities")
    lede = gettext(
        "Agents ask for an identity by name. One that goes on using the old name gets a new, empty identity."
    )
    title = gettext("Rename %s") % identity.name
    return render_form(request, form, title=title, lede=lede, button=gettext("Rename"), back=reverse("identities"))


urlpatterns = [
    path("identities/", identities, name="identities"),
    path("identities/<uuid:identity_id>/", rename, name="rename_identity"),
]
