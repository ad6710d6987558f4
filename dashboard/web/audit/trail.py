"""The tenant's audit trail, and its exports."""

from collections.abc import Iterator
from typing import Any

import orjson
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.audit.filters import TrailFilter
from dashboard.web.audit.wording import VIA, details_of, label_of
from dashboard.web.core.exports import csv_download, jsonl_download
from dashboard.web.core.pages import OVERSEERS, PageRequest, page
from dashboard.web.core.paging import paginate
from dashboard.web.core.tables import Column, Table
from sessions_app.audit.models import AuditEvent
from sessions_app.core.batches import streamed
from sessions_app.tenants.models import User

# The exports' headings are for programs too, so they are not translated.
EXPORTED = ("id", "at", "event", "actor", "via", "person", "subject_id", "detail")


class TrailTable(Table):
    caption = _("Audit trail, newest first")

    event = Column(_("What"), heads_row=True)
    actor = Column(_("Done by"), style="person")
    person = Column(_("Concerning"), style="person")
    at = Column(_("When"), style="moment")
    related = Column(style="actions")

    def render_event(self, record: AuditEvent) -> SafeString:
        markup = '<span id="event-{}">{}</span><small>{}</small>'
        return format_html(markup, record.pk, label_of(record.event), details_of(record))

    def render_actor(self, record: AuditEvent) -> SafeString:
        return format_html("{}<small>{}</small>", record.actor, VIA[record.via])

    def render_person(self, record: Any) -> str:
        return record.person or ""

    def render_at(self, record: AuditEvent) -> SafeString:
        return self.clock.exact(record.at)

    def render_related(self, record: AuditEvent) -> SafeString:
        link = '<a class="button small" href="?subject={}" aria-describedby="event-{}">{}</a>'
        return format_html(link, record.subject_id, record.pk, gettext("Related"))


@page(roles=OVERSEERS)
def audit(request: PageRequest) -> HttpResponse:
    chosen = _filter(request)
    table = TrailTable(request).showing(paginate(request, chosen.chosen()))
    facts = {"table": table, "form": chosen.form, "filtered": chosen.form.has_changed()}
    return render(request, "audit/trail.html", facts)


@page(roles=OVERSEERS, export=True)
def export_csv(request: PageRequest) -> StreamingHttpResponse:
    rows = (list((row | {"detail": orjson.dumps(row["detail"]).decode()}).values()) for row in _exported(request))
    return csv_download(request, "audit", ["tenant", *EXPORTED], rows)


@page(roles=OVERSEERS, export=True)
def export_jsonl(request: PageRequest) -> StreamingHttpResponse:
    return jsonl_download(request, "audit", _exported(request))


def _exported(request: PageRequest) -> Iterator[dict[str, Any]]:
    events: QuerySet[Any] = _filter(request).chosen()
    tenant = {"tenant": request.viewer.tenant}
    return (tenant | row for row in streamed(events.values(*EXPORTED)))


def _filter(request: PageRequest) -> TrailFilter:
    email = Subquery(User.objects.filter(pk=OuterRef("owner_id")).values("email"))
    return TrailFilter(request, AuditEvent.visible_to(request.actor).annotate(person=email))
