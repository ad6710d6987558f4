"""A person's choice of mail, and the delivery log."""

from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.forms import confirm, form_for, render_form
from dashboard.web.core.marks import tag
from dashboard.web.core.pages import ADMINS, PageRequest, page
from dashboard.web.core.paging import paginate
from dashboard.web.core.tables import Column, Table, url_pattern
from sessions_app.notifications.deliveries import State, send_again
from sessions_app.notifications.events import MAILED, Event
from sessions_app.notifications.mail import choose_mail, wanted_by
from sessions_app.notifications.models import Delivery

TONES: dict[str, str] = {State.PENDING: "info", State.DELIVERED: "good", State.FAILED: "danger"}


def events_field(label: Any, events: list[Event]) -> forms.Field:
    choices = [(event.value, event.label) for event in events]
    return forms.MultipleChoiceField(label=label, choices=choices, required=False, widget=forms.CheckboxSelectMultiple)


class MailForm(forms.Form):
    events = events_field(_("Send me mail when"), MAILED)


class DeliveryTable(Table):
    caption = _("Messages of the last 30 days")

    event = Column(_("Event"), heads_row=True)
    to = Column(_("To"))
    created_at = Column(_("When"))
    state = Column(_("Result"))
    again = Column(style="actions")

    @classmethod
    def of(cls, request: PageRequest, deliveries: QuerySet[Delivery]) -> Table:
        table = cls(request)
        table.is_admin = request.actor.is_admin
        return table.showing(paginate(request, deliveries.select_related("webhook", "owner")))

    def render_event(self, record: Delivery) -> str:
        return format_html("{}<small>{}</small>", record.get_event_display(), record.facts.get("site", ""))

    def render_to(self, record: Any) -> object:
        return record.webhook.origin if record.webhook else record.owner.email

    def render_created_at(self, record: Delivery) -> str:
        return self.clock.relative(record.created_at)

    def render_state(self, record: Delivery) -> str:
        notes = [gettext(record.result)] if record.result else []
        if record.attempts > 1:
            notes.append(ngettext("%d try", "%d tries", record.attempts) % record.attempts)
        later = ""
        if record.due_at and record.result:
            later = format_html("<small>{} {}</small>", gettext("Next try:"), self.clock.relative(record.due_at))
        state = tag(record.get_state_display(), TONES.get(record.state, "neutral"))
        return format_html("{}<small>{}</small>{}", state, " · ".join(notes), later)

    def render_again(self, record: Delivery) -> str:
        if record.state != State.FAILED or not self.is_admin:
            return ""
        address = url_pattern("send_again") % record.pk
        return format_html('<a class="button small" href="{}">{}</a>', address, gettext("Send again"))


@page()
def notifications(request: PageRequest) -> HttpResponse:
    form = form_for(request, MailForm, initial={"events": wanted_by(request.actor)})
    if form.is_valid():
        choose_mail(actor=request.actor, **form.cleaned_data)
        messages.success(request, gettext("Your choices are saved."))
        return redirect("notifications")
    table = DeliveryTable.of(request, Delivery.owned_by(request.actor))
    return render_form(request, form, "notifications/choices.html", table=table, has_mail=bool(settings.EMAIL_HOST))


@page(roles=ADMINS)
def again(request: PageRequest, delivery_id: UUID) -> HttpResponse:
    event = Delivery.find(request.actor, delivery_id).get_event_display()
    if request.method == "POST":
        send_again(actor=request.actor, delivery_id=delivery_id)
        return redirect("webhooks")
    words = {"title": gettext("Send this message again?"), "button": gettext("Send again")}
    return confirm(request, effects=[event], tone="primary", back=reverse("webhooks"), **words)


urlpatterns = [
    path("notifications/", notifications, name="notifications"),
    path("webhooks/deliveries/<uuid:delivery_id>/again/", again, name="send_again"),
]
