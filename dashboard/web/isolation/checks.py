from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from dashboard.web.core.exports import jsonl_download
from dashboard.web.core.forms import form_for, render_form
from dashboard.web.core.pages import ADMINS, OVERSEERS, PageRequest, page
from dashboard.web.isolation.forms import PairForm, UploadForm
from dashboard.web.isolation.reports import shown
from sessiondesk.doctor import Log, diagnose, read_log
from sessiondesk.doctor.comparison import compare, sessions_in
from sessiondesk.terminal import printable
from sessions_app.lifecycle.probing import probe_notes
from sessions_app.notes.log import MOST_CHECKED, lines, recent_log
from sessions_app.notes.models import NoteCall

MOST_SUGGESTED = 50


@page(roles=ADMINS)
def run_probe(request: PageRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("isolation")
    return render(request, "isolation/probe.html", shown(probe_notes(actor=request.actor)))


@page(roles=OVERSEERS)
def check_own_log(request: PageRequest) -> HttpResponse:
    form = PairForm(request.GET)
    form.full_clean()
    return render_form(
        request, form, "isolation/own_log.html", limit=MOST_CHECKED, **_examined(recent_log(request.actor), form)
    )


@page(roles=OVERSEERS)
def check_upload(request: PageRequest) -> HttpResponse:
    """The file is read in memory and kept nowhere: another store's log may hold anything."""
    form = form_for(request, UploadForm)
    if not form.is_valid():
        return render_form(request, form, "isolation/upload.html")
    upload = form.cleaned_data["log"]
    log = read_log(upload.file, form.cleaned_data["dialect"])
    return render_form(request, form, "isolation/upload.html", name=upload.name, **_examined(log, form))


@page(roles=OVERSEERS, export=True)
def export_log(request: PageRequest) -> StreamingHttpResponse:
    return jsonl_download(request, "notes", lines(NoteCall.visible_to(request.actor)))


def _examined(log: Log, form: PairForm) -> dict[str, object]:
    report = diagnose(log)
    sessions = sessions_in(log, report)
    pair = form.choose(sessions)
    return shown(report) | {
        "comparison": compare(log, *pair) if len(pair) == 2 else None,
        "session_ids": [printable(each.key.session_id or "") for each in sessions[:MOST_SUGGESTED]],
    }
