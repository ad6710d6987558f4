"""The tenant's webhooks."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.forms import confirm, form_for, refusals_on, render_form
from dashboard.web.core.pages import ADMINS, OVERSEERS, PageRequest, page
from dashboard.web.notifications import DeliveryTable, events_field
from sessions_app.core.scoping import one
from sessions_app.notifications import webhooks as rules
from sessions_app.notifications.events import MAILED, POSTED
from sessions_app.notifications.models import Delivery, Webhook


class EventsForm(forms.Form):
    events = events_field(_("Post a message when"), POSTED)


class WebhookForm(EventsForm):
    url = forms.CharField(
        label=_("Address"),
        max_length=2000,
        help_text=_("Such as https://hooks.example/desk. Afterwards only its host is shown."),
        widget=forms.TextInput({"inputmode": "url", "autocomplete": "off", "spellcheck": "false"}),
    )

    field_order = ["url", "events"]


@page(roles=OVERSEERS)
def webhooks(request: PageRequest) -> HttpResponse:
    table = DeliveryTable.of(request, Delivery.visible_to(request.actor))
    return render(request, "webhooks/list.html", {"webhooks": rules.webhooks_of(request.actor), "table": table})


@page(roles=ADMINS, recent=True)
def new_webhook(request: PageRequest) -> HttpResponse:
    form = form_for(request, WebhookForm, initial={"events": MAILED})
    if form.is_valid():
        with refusals_on(form):
            return _show_secret(request, rules.add_webhook(actor=request.actor, **form.cleaned_data))
    words = {"title": gettext("New webhook"), "button": gettext("Add webhook")}
    return render_form(request, form, back=reverse("webhooks"), **words)


@page(roles=OVERSEERS)
def webhook(request: PageRequest, webhook_id: UUID) -> HttpResponse:
    found = _find(request, webhook_id)
    table = DeliveryTable.of(request, Delivery.visible_to(request.actor).filter(webhook=found))
    events = [event for event in POSTED if event in found.events]
    return render(request, "webhooks/detail.html", {"webhook": found, "events": events, "table": table})


@page(roles=ADMINS)
def change(request: PageRequest, webhook_id: UUID) -> HttpResponse:
    found, back = _find(request, webhook_id), reverse("webhook", args=[webhook_id])
    form = form_for(request, EventsForm, initial={"events": found.events})
    if form.is_valid():
        with refusals_on(form):
            rules.choose_events(actor=request.actor, webhook_id=webhook_id, **form.cleaned_data)
            return redirect(back)
    return render_form(request, form, title=found.origin, button=gettext("Save"), back=back)


@page(roles=ADMINS)
def pause(request: PageRequest, webhook_id: UUID, paused: bool) -> HttpResponse:
    _find(request, webhook_id)
    if request.method == "POST":
        rules.set_paused(actor=request.actor, webhook_id=webhook_id, paused=paused)
    return redirect("webhook", webhook_id)


@page(roles=ADMINS)
def send_test(request: PageRequest, webhook_id: UUID) -> HttpResponse:
    _find(request, webhook_id)
    if request.method == "POST":
        rules.send_test(actor=request.actor, webhook_id=webhook_id)
        messages.success(request, gettext("A test message is on its way. Its result will appear below."))
    return redirect("webhook", webhook_id)


@page(roles=ADMINS, recent=True)
def replace_secret(request: PageRequest, webhook_id: UUID) -> HttpResponse:
    title = gettext("Replace the secret of %s?") % _find(request, webhook_id).origin
    if request.method == "POST":
        return _show_secret(request, rules.replace_secret(actor=request.actor, webhook_id=webhook_id))
    effects = [
        gettext("From now on, messages are signed with the new secret."),
        gettext("Those that the receiver refuses until you give it the secret are tried again."),
    ]
    back = reverse("webhook", args=[webhook_id])
    return confirm(request, title=title, effects=effects, button=gettext("Replace secret"), back=back)


@page(roles=ADMINS)
def remove(request: PageRequest, webhook_id: UUID) -> HttpResponse:
    origin = _find(request, webhook_id).origin
    if request.method == "POST":
        rules.remove_webhook(actor=request.actor, webhook_id=webhook_id)
        messages.success(request, gettext("The webhook to %s is removed.") % origin)
        return redirect("webhooks")
    title, effects = gettext("Remove the webhook to %s?") % origin, [gettext("Nothing more is sent to it.")]
    back = reverse("webhook", args=[webhook_id])
    return confirm(request, title=title, effects=effects, button=gettext("Remove webhook"), back=back)


def _find(request: PageRequest, webhook_id: UUID) -> Webhook:
    return one(rules.webhooks_of(request.actor), webhook_id)


def _show_secret(request: PageRequest, webhook: Webhook) -> HttpResponse:
    return render(request, "webhooks/secret.html", {"webhook": webhook})


urlpatterns = [
    path("webhooks/", webhooks, name="webhooks"),
    path("webhooks/new/", new_webhook, name="new_webhook"),
    path("webhooks/<uuid:webhook_id>/", webhook, name="webhook"),
    path("webhooks/<uuid:webhook_id>/events/", change, name="change_webhook"),
    path("webhooks/<uuid:webhook_id>/pause/", pause, {"paused": True}, name="pause_webhook"),
    path("webhooks/<uuid:webhook_id>/resume/", pause, {"paused": False}, name="resume_webhook"),
    path("webhooks/<uuid:webhook_id>/test/", send_test, name="test_webhook"),
    path("webhooks/<uuid:webhook_id>/secret/", replace_secret, name="replace_webhook_secret"),
    path("webhooks/<uuid:webhook_id>/remove/", remove, name="remove_webhook"),
]
