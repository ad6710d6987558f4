import pytest

from sessiondesk.doctor import diagnose
from sessions_app.core.errors import Forbidden
from sessions_app.lifecycle.probing import probe_notes
from sessions_app.notes import log, store
from sessions_app.notes.models import Note, NoteCall
from sessions_app.notes.retention import forget_old_notes
from sessions_app.notes.spaces import Space
from sessions_app.tenants.models import Tenant, User
from tests.notes.calls import allow, search, write


def test_each_call_is_logged_without_its_text(owner, admin, outsider, lease, monkeypatch):
    monkeypatch.setattr("sessions_app.core.batches.CHUNK", 2)
    note = write(lease, "hunter2")
    search(lease, "hunter")
    lease.request("DELETE", f"/notes/{note}")
    lines = list(log.lines(NoteCall.visible_to(admin.actor)))
    assert [(line["op"], line["hit_msg_ids"]) for line in lines] == [(op, [note]) for op in ("write", "read", "delete")]
    key = {(line["tenant_id"], line["agent_id"], line["session_id"], line["scope"]) for line in lines}
    assert key == {(str(owner.tenant.pk), str(owner.agent.id), lease.session, "session")}
    assert "hunter" not in str(lines)
    assert not NoteCall.visible_to(outsider.actor).exists()


def share_a_note(owner, admin, clock):
    allow(admin, owner.agent, "agent")
    write(owner.agent.lease(), "shared", scope="agent")
    clock.advance(days=80)
    for _ in range(2):
        assert search(owner.agent.lease(), scope="agent") == ["shared"]


def test_retention_never_turns_meant_sharing_into_a_doubt(owner, admin, clock):
    share_a_note(owner, admin, clock)
    clock.advance(days=11)
    forget_old_notes()
    assert not Note.unscoped.exists()
    assert diagnose(log.recent_log(admin.actor)).verdict == "clean"
    clock.advance(days=90)
    forget_old_notes()
    assert not NoteCall.unscoped.exists()


def test_checking_only_the_latest_calls_keeps_the_writes_that_explain_them(owner, admin, lease, clock, monkeypatch):
    monkeypatch.setattr(log, "MOST_CHECKED", 2)
    search(lease)
    share_a_note(owner, admin, clock)
    report = diagnose(log.recent_log(admin.actor))
    assert (report.verdict, report.records) == ("clean", 3)


def test_the_probe_finds_our_store_clean_and_leaves_nothing(owner, admin):
    report = probe_notes(actor=admin.actor)
    assert (report.verdict, report.sessions) == ("clean", 6)
    assert (Tenant.objects.count(), User.objects.count(), NoteCall.unscoped.count()) == (1, 2, 0)
    with pytest.raises(Forbidden):
        probe_notes(actor=owner.actor)


def test_probe_and_doctor_would_notice_if_our_key_lost_a_part(owner, admin, lease, monkeypatch):
    monkeypatch.setattr(store, "space_of", lambda holder, scope: Space(scope, f"{holder.tenant_id}/{holder.agent_id}"))
    write(lease, "mine")
    assert search(owner.agent.lease()) == ["mine"]
    assert [(f.cause, f.part) for f in probe_notes(actor=admin.actor).findings] == [("missing_key", "session_id")]
    assert diagnose(log.recent_log(admin.actor)).verdict == "cross_talk"
