"""Sessions as the plain rows that the lists show."""

from datetime import datetime
from types import SimpleNamespace
from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet
from django.utils import timezone

from dashboard.web.core.pages import PageRequest
from dashboard.web.core.paging import Page, paginate
from sessions_app.sessions.listing import as_rows
from sessions_app.sessions.models import Session

PAUSED = ExpressionWrapper(Q(agent__paused_at__isnull=False), BooleanField())


def list_rows(sessions: QuerySet[Session], now: datetime) -> QuerySet[Any, Any]:
    return as_rows(sessions, now).annotate(paused=PAUSED, read=F("site_tenant_read"))


def page_of_sessions(request: PageRequest, sessions: QuerySet[Session], order: str = "-id") -> Page:
    """Finds the page's ids first, so that only its own rows are joined to their sites, tasks and people."""
    page = paginate(request, sessions.values_list("id", named=True), order)
    chosen = Session.visible_to(request.actor).filter(pk__in=[row.id for row in page])
    rows = {row["id"]: SimpleNamespace(**row) for row in list_rows(chosen, timezone.now())}
    return Page([rows[row.id] for row in page if row.id in rows], page.previous_url, page.next_url)
