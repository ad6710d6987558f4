"""The page on which a person watches their hosted browser, takes control of it and hands it back."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext

from dashboard.web.core import signing_in
from dashboard.web.core.forms import form_for
from dashboard.web.core.pages import PageRequest, page
from sessions_app.actions.sign_in_requests import waiting_on
from sessions_app.core.errors import Invalid
from sessions_app.lifecycle import take_overs
from sessions_app.sessions.models import Lease, Session
from sessions_app.sessions.sites import is_familiar


class ControlForm(forms.Form):
    step = forms.ChoiceField(choices=[(step, step) for step in ("take", "done", "give_up")])
    window = forms.RegexField(r"^[0-9A-F]+$", max_length=64, required=False)


@page()
def watch(request: PageRequest, session_id: UUID) -> HttpResponse:
    session = take_overs.own_browser(request.actor, session_id)
    if not take_overs.is_live(session):
        return redirect("session", session.pk)
    form = form_for(request, ControlForm)
    if form.is_valid():
        return _change(request, session, **form.cleaned_data)
    if form.errors:
        raise Invalid(
            gettext("This form is not complete. Reload the page and try again."), field=next(iter(form.errors))
        )

    (mode, _), now = take_overs.view_for(request.viewer, session.pk), timezone.now()
    leases = Lease.owned_by(request.actor).filter(Lease.live(now), session=session)
    facts = {
        "session": session,
        "mode": mode,
        "driving": mode == "drive",
        "held": mode != "watch",
        "asked": waiting_on(session.pk, now).first(),
        "tasks": {str(lease): title for lease, title in leases.values_list("pk", "task__title")},
        "unfamiliar": not is_familiar(session.site, user_id=session.owner_id),
        "minutes": take_overs.UNATTENDED.seconds // 60,
    }
    return render(request, "watch/watch.html", facts)


def _change(request: PageRequest, session: Session, *, step: str, window: str) -> HttpResponse:
    if step == "take":
        if take_overs.must_sign_in_first(request.actor, session):
            return signing_in.confirm_first(request)
        take_overs.take_control(request.viewer, session.pk, window=window)
        return redirect("watch", session.pk)

    asked = waiting_on(session.pk, timezone.now()).first()
    if not take_overs.hand_back(actor=request.actor, session_id=session.pk, done=step == "done"):
        messages.warning(request, gettext("You no longer had control: the browser had gone back to the agent."))
    elif asked and step == "give_up":
        messages.info(request, gettext("Handed back. The agent is still waiting: try again, or reject its request."))
        return redirect("approval", asked.pk)
    else:
        messages.success(request, gettext("Handed back. The agent can carry on."))
        return redirect("session", session.pk)
    return redirect("watch", session.pk)


urlpatterns = [path("sessions/<uuid:session_id>/watch/", watch, name="watch")]
