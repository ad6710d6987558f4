"""A person's history, and the list of every session for admins and auditors."""

from operator import itemgetter

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone

from dashboard.web.core.exports import csv_download
from dashboard.web.core.pages import OVERSEERS, PageRequest, page
from dashboard.web.core.paging import capped_count, url_with
from dashboard.web.sessions.filters import SEARCHED_FIRST, SessionFilter, TenantFilter
from dashboard.web.sessions.rows import page_of_sessions
from dashboard.web.sessions.tables import HistoryTable, SessionCells, TenantTable
from sessions_app.core.batches import streamed
from sessions_app.sessions.listing import as_rows
from sessions_app.sessions.models import Session

# The export's headings are for programs too, so they are not translated.
EXPORTED = {
    "tenant": "tenant__slug",
    "id": "id",
    "site": "origin",
    "site_tenant": "site_tenant",
    "person": "email",
    "identity": "identity_name",
    "agent": "agent_name",
    "task": "title",
    "mode": "mode",
    "hosted": "hosted",
    "live": "live",
    "started_at": "created_at",
    "expires_at": "expires_at",
    "ended_at": "ended_at",
    "end_reason": "end_reason",
    "ended_by": "ended_by",
    "verdict": "verdict",
}


@page(agents=True)
def history(request: PageRequest) -> HttpResponse:
    filters = SessionFilter(request, Session.owned_by(request.actor).exclude(Session.live(timezone.now())))
    return render(request, "sessions/history.html", _listed(request, filters, HistoryTable(request)))


@page(roles=OVERSEERS)
def all_sessions(request: PageRequest) -> HttpResponse:
    filters = TenantFilter(request, Session.visible_to(request.actor))
    table = TenantTable(request, exclude=[] if request.actor.is_admin else ["select", "end"])
    if request.GET.get("state") in ("ended", "all"):
        table.stop_sorting_by("expires")  # An ended session shows when it ended, not when it would have.
    return render(request, "sessions/all.html", _listed(request, filters, table))


def _listed(request: PageRequest, filters: SessionFilter, table: SessionCells) -> dict[str, object]:
    sessions, stopped_short = filters.listed()
    rows = page_of_sessions(request, sessions, table.ordering)
    return {
        "table": table.showing(rows),
        "form": filters.form,
        "count": capped_count(sessions) if rows.next_url or rows.previous_url else len(rows),
        "filtered": bool(set(filters.form.changed_data) - {"state"}),
        "search_further": url_with(request, deep="1") if stopped_short else "",
        "searched": SEARCHED_FIRST,
    }


@page(roles=OVERSEERS, export=True)
def export(request: PageRequest) -> StreamingHttpResponse:
    sessions = TenantFilter(request, Session.visible_to(request.actor)).chosen()
    rows = streamed(as_rows(sessions, timezone.now()).values(*EXPORTED.values()), newest_first=True)
    return csv_download(request, "sessions", list(EXPORTED), map(itemgetter(*EXPORTED.values()), rows))
