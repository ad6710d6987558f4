"""The list of tasks, and of the times that auditors read their raw data."""

from uuid import UUID

import django_filters as filters
from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.filters import StrictFilter
from dashboard.web.core.marks import agent_text
from dashboard.web.core.pages import PageRequest, page
from dashboard.web.core.paging import paginate
from dashboard.web.core.tables import Column, Table, url_pattern
from dashboard.web.tasks.marks import state_tag
from sessions_app.core.actors import Role
from sessions_app.core.text import tidy
from sessions_app.evidence.raw import reads_of
from sessions_app.recovery.heartbeat import interrupted
from sessions_app.sessions.models import Lease, Task

Tasks = QuerySet[Task]


class TaskFilter(StrictFilter):
    q = filters.CharFilter(label=_("Title or trace id"), method="search", max_length=200, widget=forms.SearchInput)
    state = filters.ChoiceFilter(
        label=_("State"),
        method="in_state",
        empty_label=_("Any state"),
        choices=[("interrupted", _("Interrupted")), *Task.State.choices],
    )
    identity = filters.UUIDFilter(label=_("Identity"), method="as_identity", widget=forms.HiddenInput)

    def search(self, tasks: Tasks, name: str, text: str) -> Tasks:
        return tasks.filter(Q(title__icontains=tidy(text)) | Q(trace_id=text.lower()))

    def in_state(self, tasks: Tasks, name: str, state: str) -> Tasks:
        silent = interrupted(timezone.now())
        return tasks.filter(silent) if state == "interrupted" else tasks.filter(state=state).exclude(silent)

    def as_identity(self, tasks: Tasks, name: str, identity_id: UUID) -> Tasks:
        leases = Lease.visible_to(self.actor).filter(task=OuterRef("pk"), session__identity=identity_id)
        return tasks.filter(Exists(leases))


class TaskTable(Table):
    caption = _("Tasks, newest first")

    title = Column(_("Task"), heads_row=True)
    person = Column(_("Person"))
    agent = Column(_("Agent"))
    started = Column(_("Started"))
    state = Column(_("State"))

    def render_title(self, record: Task) -> SafeString:
        return format_html('<a href="{}">{}</a>', url_pattern("task") % record.pk, agent_text(record.title))

    def render_person(self, record: Task) -> str:
        return record.owner.email

    def render_agent(self, record: Task) -> str:
        return record.agent.name

    def render_started(self, record: Task) -> SafeString:
        return self.clock.relative(record.created_at)

    def render_state(self, record: Task) -> SafeString:
        return state_tag(record)


@page(agents=True)
def tasks(request: PageRequest) -> HttpResponse:
    actor = request.actor
    chosen = TaskFilter(request, Task.visible_to(actor).select_related("agent", "owner"))
    shown = paginate(request, chosen.chosen())
    facts = {
        "table": TaskTable(request, exclude=[] if actor.role == Role.AUDITOR else ["person"]).showing(shown),
        "form": chosen.form,
        "filtered": chosen.form.has_changed(),
        "last_raw_read": reads_of(actor).order_by("pk").last(),
    }
    if identity_id := chosen.form.cleaned_data["identity"]:
        used = Lease.visible_to(actor).filter(task__in=shown.rows[:1], session__identity=identity_id)
        facts["identity"] = next((lease.session.identity for lease in used[:1]), None)
    return render(request, "tasks/list.html", facts)


@page()
def raw_reads(request: PageRequest) -> HttpResponse:
    return render(request, "tasks/raw_reads.html", {"page": paginate(request, reads_of(request.actor))})
