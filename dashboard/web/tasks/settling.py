"""The page on which a person says what became of a write that left without a result."""

from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dashboard.web.approvals import SHOWN
from dashboard.web.core.forms import form_for, refusals_on, render_form
from dashboard.web.core.pages import PageRequest, page
from sessions_app.actions.kinds import Tier
from sessions_app.actions.models import Action, State
from sessions_app.actions.states import with_current
from sessions_app.core.scoping import one
from sessions_app.recovery.settling import IN_DOUBT, settle
from sessions_app.sessions.sites import is_familiar


class FindingForm(forms.Form):
    outcome = forms.TypedChoiceField(
        label=_("What does the site show?"),
        coerce=State,
        widget=forms.RadioSelect,
        choices=[
            (State.SUCCEEDED, _("It happened")),
            (State.FAILED, _("It did not happen, so the agent may ask me again")),
        ],
    )
    note = forms.CharField(label=_("Note for the agent (optional)"), max_length=500, required=False)


@page()
def settle_action(request: PageRequest, action_id: UUID) -> HttpResponse:
    writes = Action.owned_by(request.actor).filter(tier=Tier.SERIAL).select_related(*SHOWN)
    action = one(with_current(writes, timezone.now()), action_id)
    if request.method != "POST" and action.current not in IN_DOUBT:
        return redirect("approval", action_id)
    form = form_for(request, FindingForm)
    if form.is_valid():
        with refusals_on(form):
            settle(actor=request.actor, action_id=action_id, **form.cleaned_data)
            return redirect("approval", action_id)
    unfamiliar = not is_familiar(action.session.site, user_id=action.owner_id)
    return render_form(request, form, "tasks/settle.html", action=action, unfamiliar=unfamiliar)
