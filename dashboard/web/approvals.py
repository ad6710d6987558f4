"""The inbox, the page on which a person checks one write, and its receipt."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from dashboard.web.core import signing_in
from dashboard.web.core.forms import form_for, refusals_on
from dashboard.web.core.pages import PageRequest, page
from dashboard.web.core.paging import paginate
from dashboard.web.hosts import preview_of
from sessions_app.actions import approvals, grants, queue
from sessions_app.actions.kinds import KINDS, Kind, Tier, kinds_in
from sessions_app.actions.models import Action, Request, State
from sessions_app.actions.states import with_current
from sessions_app.core.scoping import one
from sessions_app.sessions.sites import is_familiar

SHOWN = ("task", "agent", "identity", "session__site")
INBOX_LIMIT = 200


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(choices=[("approve", "approve"), ("reject", "reject")])
    repeats = forms.IntegerField(
        label=gettext_lazy("How many more, without asking again"),
        help_text=gettext_lazy(
            "Only this kind of action, at this address, for this task. You will not see them first."
        ),
        min_value=0,
        max_value=grants.MOST_REPEATS,
        required=False,
    )
    note = forms.CharField(label=gettext_lazy("Note for the agent (optional)"), max_length=500, required=False)


@page()
def inbox(request: PageRequest) -> HttpResponse:
    actor = request.actor
    facts = {
        "waiting": approvals.inbox(actor).select_related(*SHOWN)[:INBOX_LIMIT],
        "queues": queue.queues(actor, timezone.now()),
        "grants": grants.standing(actor).select_related("lease__task", "lease__session__site")[:INBOX_LIMIT],
    }
    return render(request, "approvals/inbox.html", facts)


@page()
def decided(request: PageRequest) -> HttpResponse:
    writes = with_current(Action.owned_by(request.actor).filter(tier=Tier.SERIAL), timezone.now())
    earlier = writes.exclude(Q(current=State.AWAITING_APPROVAL)).select_related(*SHOWN)
    return render(request, "approvals/decided.html", {"page": paginate(request, earlier)})


@page()
def approval(request: PageRequest, action_id: UUID) -> HttpResponse:
    writes = Action.owned_by(request.actor).filter(tier=Tier.SERIAL).select_related(*SHOWN, "session__task", "lease")
    action = one(with_current(writes, timezone.now()), action_id)
    waiting = action.current == State.AWAITING_APPROVAL
    if waiting and request.POST.get("decision") != "reject" and approvals.needs_new_sign_in(request.actor, action.task):
        return signing_in.confirm_first(request)

    form = form_for(request, DecisionForm)
    if form.is_valid():
        with refusals_on(form):
            _decide(request, action, **form.cleaned_data)
            return redirect("approval", action.pk)
    facts = {"action": action, "form": form, **(_question(request, action) if waiting else _receipt(request, action))}
    question = "watch/request.html" if action.kind == Request.PERSON_SIGN_IN else "approvals/check.html"
    template = question if waiting else "approvals/receipt.html"
    return render(request, template, facts, status=422 if form.errors else 200)


@page()
def withdraw_grant(request: PageRequest, grant_id: UUID) -> HttpResponse:
    grants.own_grant(request.actor, grant_id)
    if request.method == "POST":
        grants.withdraw(actor=request.actor, grant_id=grant_id)
        messages.success(request, gettext("Withdrawn. The agent must ask you each time again."))
    return redirect("approvals")


def _decide(request: PageRequest, action: Action, *, decision: str, repeats: int | None, note: str) -> None:
    if decision == "approve":
        approvals.approve(actor=request.actor, action_id=action.pk, repeats=repeats or 0)
    else:
        approvals.reject(actor=request.actor, action_id=action.pk, note=note)


def _question(request: PageRequest, action: Action) -> dict[str, object]:
    joining = action.kind == Request.JOIN_SESSION
    return {
        "button": KINDS[Kind(action.kind)].button
        if action.kind in Kind.values
        else gettext("Approve joining this login"),
        "may": [kind.label for kind in kinds_in(Tier.SERIAL) if joining and kind in action.lease.may],
        "preview": preview_of(request.actor, action),
        "can_repeat": grants.can_repeat(action),
        "unfamiliar": not is_familiar(action.session.site, user_id=action.owner_id),
        "ahead": queue.ahead_of(action, timezone.now()),
    }


def _receipt(request: PageRequest, action: Action) -> dict[str, object]:
    queued = action.current == State.APPROVED
    return {
        "ahead": queue.ahead_of(action, timezone.now()) if queued else [],
        "grants": grants.covering(action).select_related("lease__task", "lease__session__site"),
        "next": approvals.inbox(request.actor).first(),
    }


urlpatterns = [
    path("approvals/", inbox, name="approvals"),
    path("approvals/decided/", decided, name="decided_approvals"),
    path("approvals/<uuid:action_id>/", approval, name="approval"),
    path("approvals/standing/<uuid:grant_id>/withdraw/", withdraw_grant, name="withdraw_grant"),
]
