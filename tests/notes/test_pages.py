import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.doctor.logs import LEAKY, SOUND, call, examine, json_lines
from tests.notes.calls import search, write
from tests.support.desk import refusal
from tests.support.web import Tab, sign_in


def upload(person, content, **fields):
    content = json_lines(content).encode() if isinstance(content, list) else content
    return Tab(person).post("/isolation/upload/", log=SimpleUploadedFile("store.log", content), **fields)


def test_an_admin_grants_and_an_auditor_only_reads(owner, admin, auditor, lease):
    path = f"/isolation/grants/{owner.agent.id}/"
    assert Tab(auditor).post(path, scope="agent").status_code == 403
    assert Tab(owner).get("/isolation/").status_code == 403
    assert refusal(lease.get("/notes?scope=agent")) == (403, "forbidden")
    Tab(admin).post(path, scope="agent")
    assert search(lease, scope="agent") == []
    assert "Across its own sessions" in Tab(auditor).get("/isolation/").words


def test_the_probe_reports(admin):
    assert (
        "Clean: no message reached a session that it was not meant for. Calls: 42"
        in Tab(admin).post("/isolation/probe/").words
    )


def test_our_log_is_checked_compared_and_exported(owner, admin, outsider):
    leases = [owner.agent.lease() for _ in range(3)]
    notes = [write(lease, "tangerine") for lease in leases]
    search(leases[2])
    tab = Tab(admin)
    words = tab.get("/isolation/log/", second=f" {leases[0].session}").words
    assert "Clean" in words
    assert f"session_id {leases[2].session} {leases[0].session}" in words
    assert (notes[0] in words, notes[1] in words, "tangerine" in words) == (True, False, False)
    assert "no other session with this id" in tab.get("/isolation/log/", first="gone").words

    exported = tab.export("/isolation/log/export/").html
    assert {"ts", "req_id", "tenant_id", "agent_id", "session_id"} <= set(json.loads(exported.splitlines()[0]))
    assert (examine(exported).verdict, examine(exported).records) == ("clean", 4)
    assert Tab(outsider).export("/isolation/log/export/").html == ""
    assert "No calls yet" in Tab(outsider).get("/isolation/log/").words


def test_an_upload_marks_missing_and_equal_keys(admin):
    words = upload(admin, LEAKY, second="").words
    assert "missing_key (session_id)" in words
    assert "tenant_id acme Equal acme Equal" in words
    assert "session_id 101 Missing" in words
    assert "In both sessions 11" in words


def test_an_upload_takes_a_mapping(admin):
    log = json_lines(SOUND).replace("session_id", "chat").replace('"read"', '"lookup"').encode()
    assert "Line 3: op 'lookup'" in upload(admin, log).words
    assert "Clean" in upload(admin, log, names="\r\nsession_id = chat\r\n", values="lookup=read").words
    assert "'sesion' is not a known field" in upload(admin, log, names="sesion=chat").words


def test_a_log_stays_text(admin):
    reply = upload(admin, [call("<b>1", "<b>a", "write", "<b>m"), call("2\ud800", "<b>b", "read", "<b>m", "<b>" * 99)])
    assert "<b>" not in reply.html
    assert "<b>m" in reply.words


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n\x00\x00", b"\xff\xfe\x00\xd8x"])
def test_a_file_that_is_no_log_is_never_clean(admin, content):
    assert "No usable record" in upload(admin, content).words


def test_a_file_over_the_limit_is_refused(admin, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 100
    reply = upload(admin, LEAKY)
    assert (reply.status_code, "it was too large" in reply.words) == (422, True)


@pytest.mark.browser
def test_an_admin_probes_and_uploads_in_a_browser(desk_server, browser):
    desk_server.bootstrap("isolation@example.com", "isolation", "admin")
    with browser.new_context() as context:
        page = sign_in(context.new_page(), desk_server.url, "isolation@example.com")
        page.goto(f"{desk_server.url}/isolation/")
        page.get_by_role("button", name="Run the probe").click()
        page.get_by_text("Clean: no message").wait_for()
        page.goto(f"{desk_server.url}/isolation/upload/")
        log = {"name": "store.log", "mimeType": "text/plain", "buffer": json_lines(LEAKY).encode()}
        page.get_by_label("Log file").set_input_files(log)
        page.get_by_role("button", name="Check the log").click()
        page.get_by_role("row", name="session_id").get_by_text("Missing").wait_for()
