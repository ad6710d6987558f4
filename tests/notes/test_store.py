from dataclasses import replace
from uuid import UUID

import pytest

from sessions_app.audit.models import AuditEvent
from sessions_app.core.errors import Forbidden, NotFound, Unauthenticated
from sessions_app.lifecycle.ending import expire_sessions
from sessions_app.notes import store
from sessions_app.notes.models import Note, Scope
from sessions_app.notes.spaces import space_of
from sessions_app.sessions.holders import holder_of_token
from sessions_app.tenants.agents import set_paused
from tests.notes.calls import allow, search, write
from tests.support.desk import ok, refusal

PAPER, CHINESE = "Printer paper:\n  5 boxes, 100% recycled", "已订购打印纸，订单号ＡＢ１７"


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("", [CHINESE, PAPER]),
        (" BOXES  printer", [PAPER]),
        ("打印纸", [CHINESE]),
        ("纸　订单", [CHINESE]),
        ("ab17", [CHINESE]),
        ("%", [PAPER]),
        ("_", []),
        ("paper 订单", []),
    ],
)
def test_search_finds_notes_with_every_word(lease, query, found):
    write(lease, PAPER)
    write(lease, CHINESE)
    assert search(lease, query) == found


def test_pages_follow_on(lease, monkeypatch):
    monkeypatch.setattr(store, "PAGE", 2)
    for text in ("a1", "b", "a2", "a3"):
        write(lease, text)
    first = ok(lease.get("/notes?query=a"))
    second = ok(lease.get(f"/notes?query=a&after={first['next']}"))
    assert [item["text"] for item in first["items"] + second["items"]] == ["a3", "a2", "a1"]
    assert second["next"] is None


def test_only_its_own_session_can_delete_a_note(owner, lease):
    path = f"/notes/{write(lease, 'mine')}"
    assert refusal(owner.agent.lease().request("DELETE", path)) == (404, "not_found")
    assert search(lease) == ["mine"]
    assert lease.request("DELETE", path).status_code == 204
    assert search(lease) == []


def test_a_request_cannot_choose_its_key(owner, lease):
    other = owner.agent.lease()
    write(other, "theirs", session_id=lease.session)
    assert search(lease, session_id=other.session) == []


@pytest.mark.parametrize("part", ["tenant_id", "agent_id", "session_id", "identity_id"])
@pytest.mark.parametrize("value", [None, "", "default", "unknown", "null", UUID(int=0)])
def test_a_broken_key_is_refused_at_any_scope(lease, part, value):
    with pytest.raises(Forbidden, match=part):
        space_of(replace(holder_of_token(lease.token), **{part: value}), Scope.TENANT)


def test_wider_scopes_need_a_grant_and_lose_it_at_once(owner, admin, lease):
    assert refusal(lease.post("/notes", text="x", scope="agent")) == (403, "forbidden")
    allow(admin, owner.agent, "agent")
    note = write(lease, "for later", scope=" Agent")
    assert search(owner.agent.lease(), scope="agent") == ["for later"]
    assert refusal(lease.get("/notes?scope=tenant")) == (403, "forbidden")
    allow(admin, owner.agent, "session")
    assert refusal(lease.get("/notes?scope=agent")) == (403, "forbidden")
    assert refusal(lease.request("DELETE", f"/notes/{note}")) == (404, "not_found")
    assert AuditEvent.unscoped.filter(event="agent.note_scope_changed").count() == 2


def test_only_the_tenants_admin_grants(owner, auditor, outsider):
    for person, error in ((owner, Forbidden), (auditor, Forbidden), (outsider, NotFound)):
        with pytest.raises(error):
            allow(person, owner.agent, "tenant")


@pytest.mark.parametrize("ending", ["finish", "revoke", "expiry"])
def test_session_notes_go_with_the_session(owner, admin, lease, clock, ending):
    allow(admin, owner.agent, "agent")
    write(lease, "passing")
    lasting = write(lease, "lasting", scope="agent")
    if ending == "finish":
        ok(owner.agent.post(f"/tasks/{lease.task}/finish", outcome="failed"))
    elif ending == "revoke":
        ok(owner.script.post(f"/sessions/{lease.session}/revoke"))
    else:
        clock.advance(minutes=31)
        expire_sessions()
    assert refusal(lease.get("/notes")) == (401, "session_ended")
    assert [str(note.pk) for note in Note.unscoped.all()] == [lasting]


def test_a_write_overtaken_by_the_end_leaves_nothing(owner, lease):
    holder = holder_of_token(lease.token)
    ok(owner.script.post(f"/sessions/{lease.session}/revoke"))
    with pytest.raises(Unauthenticated):
        store.write_note(holder, "too late")


def test_notes_do_not_keep_a_session_alive(lease, clock):
    clock.advance(minutes=20)
    write(lease, "still here")
    clock.advance(minutes=11)
    assert refusal(lease.get("/notes")) == (401, "session_ended")


def test_a_paused_agent_has_no_notes(owner, lease):
    set_paused(actor=owner.actor, agent_id=owner.agent.id, paused=True)
    assert refusal(lease.get("/notes")) == refusal(lease.post("/notes", text="x")) == (403, "agent_paused")


@pytest.mark.parametrize(
    ("body", "code", "field"),
    [
        ({}, "invalid", "text"),
        ({"text": " \n"}, "invalid", "text"),
        ({"text": "a\x00"}, "invalid", "text"),
        ({"text": "x" * (store.MOST_CHARACTERS + 1)}, "too_large", "text"),
        ({"text": "x", "scope": "global"}, "invalid", "scope"),
    ],
)
def test_bad_notes_are_refused_by_field(lease, body, code, field):
    problem = lease.post("/notes", **body).data
    assert (problem["code"], problem["field"]) == (code, field)


@pytest.mark.parametrize(("limit", "value"), [("MOST_NOTES", 2), ("MOST_BYTES", 500)])
def test_a_full_space_keeps_what_it_has(lease, monkeypatch, limit, value):
    monkeypatch.setattr(store, limit, value)
    first, _ = write(lease, "a" * 100), write(lease, "b" * 100)
    assert refusal(lease.post("/notes", text="c" * 100)) == (413, "too_large")
    lease.request("DELETE", f"/notes/{first}")
    write(lease, "c" * 100)
    assert search(lease) == ["c" * 100, "b" * 100]


def test_a_resent_note_is_kept_once(lease):
    for _ in range(2):
        ok(lease.request("POST", "/notes", {"text": "once"}, **{"Idempotency-Key": "k"}))
    assert search(lease) == ["once"]


def test_a_row_moved_to_another_namespace_cannot_be_opened_there(owner, lease):
    other = owner.agent.lease()
    write(lease, "mine")
    Note.unscoped.update(namespace=space_of(holder_of_token(other.token), Scope.SESSION).namespace)
    assert search(other) == []
