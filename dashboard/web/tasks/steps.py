"""One step in full, a task's steps as a file, and an auditor's reading of raw data."""

from uuid import UUID

from django import forms
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from dashboard.api.steps import step_out
from dashboard.web.core.exports import jsonl_download
from dashboard.web.core.forms import form_for, refusals_on, render_form
from dashboard.web.core.pages import PageRequest, page
from dashboard.web.tasks.lanes import key
from dashboard.web.tasks.marks import sketch
from sessions_app.core.actors import Role
from sessions_app.core.scoping import one
from sessions_app.evidence.models import Step
from sessions_app.evidence.raw import raw_records, read_raw
from sessions_app.evidence.reading import WITH_SESSION, beyond
from sessions_app.lifecycle.timeline import Lane
from sessions_app.sessions.models import Task

PARTS = {
    "headings": _("Headings"),
    "links": _("Links"),
    "buttons": _("Buttons"),
    "inputs": _("Fields"),
    "rows": _("Rows"),
    "images": _("Images"),
    "dialogs": _("Dialogs"),
}


class ReasonForm(forms.Form):
    reason = forms.CharField(label=_("Why do you need to read this?"), max_length=300)


@page(agents=True)
def step(request: PageRequest, step_id: UUID) -> HttpResponse:
    actor = request.actor
    steps = Step.visible_to(actor)
    row = one(steps.select_related("task", *WITH_SESSION), step_id)
    screen = row.screen or {}
    facts = {
        "step": row,
        "session": row.window.lease.session,
        "lane": key(Lane(row.window.lease_id, row.window.name)),
        "parent": row.parent and steps.filter(window__task=row.task, span=row.parent).first(),
        "fields": ", ".join(row.fields or ()),
        "sketch": sketch(screen),
        "parts": [(label, screen[part]) for part, label in PARTS.items() if part in screen],
        "raw": [] if actor.is_agent else raw_records(actor).filter(task=row.task, span=row.span).defer("sealed"),
    }
    return render(request, "tasks/step.html", facts)


@page(export=True)
def export(request: PageRequest, task_id: UUID) -> StreamingHttpResponse:
    task = Task.find(request.actor, task_id)
    steps = beyond(Step.visible_to(request.actor).filter(task=task), None).select_related(*WITH_SESSION)
    return jsonl_download(request, f"steps-{task.pk}", (step_out(each, task) for each in steps.iterator()))


@page(roles=[Role.AUDITOR], recent=True)
def raw(request: PageRequest, rawrecord_id: UUID) -> HttpResponse:
    row = one(raw_records(request.actor).select_related("task__owner"), rawrecord_id)
    form = form_for(request, ReasonForm)
    if form.is_valid():
        with refusals_on(form):
            # Shown in this reply and not after a redirect, so that each sight of it is one logged read.
            text = read_raw(actor=request.actor, record_id=row.pk, **form.cleaned_data)
            return render(request, "tasks/raw.html", {"record": row, "text": text})
    return render_form(request, form, "tasks/raw_reason.html", record=row)
