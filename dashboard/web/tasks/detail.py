"""A task's page: its facts, and its timeline with a lane for each window."""

from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from dashboard.web.audit.wording import details_of, label_of
from dashboard.web.core.forms import confirm
from dashboard.web.core.pages import PageRequest, page
from dashboard.web.core.paging import url_with
from dashboard.web.tasks.lanes import END, Track, lane_cells, page_of_entries, tracks_of
from dashboard.web.tasks.marks import state_tag
from sessions_app.actions.models import UNRESOLVED
from sessions_app.actions.states import with_current
from sessions_app.audit.models import AuditEvent
from sessions_app.core.scoping import one
from sessions_app.evidence.raw import raw_records
from sessions_app.lifecycle.tasks import stop_task
from sessions_app.lifecycle.timeline import Entry, Lane
from sessions_app.recovery.heartbeat import is_interrupted
from sessions_app.recovery.settling import IN_DOUBT
from sessions_app.sessions.models import Task

TONES = {"serial": "info", "denied": "danger"}


@page(agents=True)
def task(request: PageRequest, task_id: UUID) -> HttpResponse:
    actor = request.actor
    row = one(Task.visible_to(actor).select_related("agent", "owner"), task_id)
    shown = page_of_entries(request, row)
    tracks = tracks_of(request, shown)
    writes = with_current(row.actions.filter(tier="serial", state__in=UNRESOLVED), timezone.now())
    facts = {
        "task": row,
        "state": state_tag(row),
        "interrupted": is_interrupted(row),
        "own": row.owner_id == actor.user_id and not actor.is_agent,
        "in_doubt": writes.filter(Q(current__in=IN_DOUBT)).select_related("session__site")[:20],
        "instruction": None if actor.is_agent else raw_records(actor).filter(task=row, span="").first(),
        "page": shown,
        "first_url": url_with(request),
        "latest_url": url_with(request, before=END),
        "tracks": list(tracks.values()),
        "lines": [_line(entry, tracks) for entry in shown],
    }
    return render(request, "tasks/detail.html", facts)


def _line(entry: Entry, tracks: dict[Lane, Track]) -> dict[str, object]:
    row, track = entry.row, tracks[entry.lane] if entry.lane else None
    line: dict[str, object] = {
        "id": row.pk,
        "at": entry.place.at,
        "day": timezone.localdate(entry.place.at).isoformat(),
        "track": track,
        "lanes": lane_cells(len(tracks), track, TONES.get(entry.action.tier, "") if entry.action else ""),
        "action": entry.action,
    }
    if isinstance(row, AuditEvent):
        details = details_of(row, leaving=("task", "trace_id"))
        return line | {"event": row, "label": label_of(row.event), "details": details}
    return line if entry.action else line | {"step": row}


@page()
def stop(request: PageRequest, task_id: UUID) -> HttpResponse:
    row = Task.find_to_change(request.actor, task_id)
    if request.method == "POST" and stop_task(actor=request.actor, task_id=task_id).state == Task.State.STOPPED:
        messages.success(request, gettext("The task is stopped."))
    if request.method == "POST" or row.state != Task.State.RUNNING:
        return redirect("task", task_id)
    return confirm(request, "tasks/stop.html", task=row, back=reverse("task", args=[task_id]))
