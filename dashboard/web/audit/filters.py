"""Narrowing the audit trail. The page and its exports read the same parameters here."""

from datetime import date, datetime, time, timedelta
from uuid import UUID

import django_filters as filters
from django import forms
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from dashboard.web.audit.wording import GROUPS
from dashboard.web.core.filters import StrictFilter
from sessions_app.audit.models import AuditEvent
from sessions_app.core.ids import first_id_at
from sessions_app.core.text import tidy
from sessions_app.tenants.models import User

Events = QuerySet[AuditEvent]

# Only spellings that can be read one way: 01/02/2027 is refused.
DAY = {
    "input_formats": ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"],
    "widget": forms.DateInput({"type": "date"}),
    "error_messages": {"invalid": _("Give a date such as 2027-01-31.")},
}


class TrailFilter(StrictFilter):
    event = filters.ChoiceFilter(
        label=_("What"),
        empty_label=_("Anything"),
        choices=[(title, list(events.items())) for title, events in GROUPS],
    )
    by = filters.CharFilter(label=_("Done by"), method="done_by", max_length=254)
    person = filters.CharFilter(label=_("Concerning (e-mail)"), method="concerning", max_length=254)
    since = filters.DateFilter(label=_("From"), method="from_day", **DAY)
    until = filters.DateFilter(label=pgettext_lazy("date", "To"), method="to_day", **DAY)
    subject = filters.UUIDFilter(label=_("Subject"), field_name="subject_id", widget=forms.HiddenInput)

    def done_by(self, events: Events, name: str, text: str) -> Events:
        return events.filter(actor__icontains=tidy(text))

    def concerning(self, events: Events, name: str, email: str) -> Events:
        return events.filter(owner_id__in=User.objects.filter(email=email.lower()).values("pk"))

    def from_day(self, events: Events, name: str, day: date) -> Events:
        return events.filter(pk__gte=_first_id(day))

    def to_day(self, events: Events, name: str, day: date) -> Events:
        return events.filter(pk__lt=_first_id(min(day, date.max - timedelta(days=2)) + timedelta(days=1)))


def _first_id(day: date) -> UUID:
    """Ids sort by time, so a day is a range of the index that the list is read from anyway."""
    return first_id_at(datetime.combine(day, time.min, timezone.get_current_timezone()))
