import json
import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from sessions_app.actions.models import Action
from sessions_app.actions.states import lapse_actions
from sessions_app.evidence.models import Step
from sessions_app.lifecycle.ending import revoke
from tests.support.desk import SHOP, ok, refusal
from tests.support.web import Tab


def record(lease, *kinds, window="main", **more):
    ok(lease.post("/steps", steps=[{"window": window, "kind": kind, "url": SHOP, **more} for kind in kinds]))


def link(reply, words):
    found = re.search(rf'href="([^"]+)"[^>]*>(?:<q[^>]*>)?{words}<', reply.html.partition('id="timeline"')[2])
    return found and unescape(found[1])


def kinds(reply):
    return re.findall(r'href="/tasks/steps/[^>]+>([^<]+)<', reply.html)


def in_order(text, *parts):
    return re.search(".*".join(map(re.escape, parts)), text)


def test_the_timeline_has_approvals_denials_and_endings_in_place(owner, lease):
    record(lease, "browse")
    order = owner.approve(lease.ask(window="main"))
    ok(lease.start(order))
    record(lease, "compare", window="prices")
    lease.ask("change_password", window="main")
    revoke(actor=owner.actor, session_id=lease.session)

    reply = Tab(owner).get(f"/tasks/{lease.task}/")
    story = [
        "Session opened",
        "browse",
        "cart 17",
        "approved · owner@example.com",
        "compare",
        "Denied",
        "Session ended",
    ]
    assert in_order(reply.words, *story), reply.words
    rows = re.findall(r'<tr id="entry.*?</tr>', reply.html, re.DOTALL)
    lanes = {kind: re.findall(r'"lane">(<span)?', row) for row in rows for kind in story if f">{kind}<" in row}
    assert (lanes["browse"], lanes["Denied"], lanes["compare"]) == (["<span", ""], ["<span", ""], ["", "<span"])


def test_one_click_from_a_step_reaches_its_task_window_session_and_identity(owner, lease):
    other = owner.agent.lease(task=lease.task, identity="personal")
    owner.agent.lease(task=owner.agent.task("Book a train"), identity="personal")
    record(lease, "first")
    record(other, "second")
    tab = Tab(owner)
    timeline = tab.get(f"/tasks/{lease.task}/")

    assert kinds(tab.get(link(timeline, "main"))) == ["first"]
    assert link(timeline, "shop.example") == f"/sessions/{lease.session}/"
    as_work = tab.get(link(timeline, "work")).words
    assert "Tasks as work" in as_work and "printer paper" in as_work and "Book a train" not in as_work
    step = tab.get(link(timeline, "second")).html
    for target in (f'/tasks/{lease.task}/"', "?window=", f"/sessions/{other.session}/", "?identity="):
        assert target in step


def test_a_shared_login_brings_no_other_tasks_story_into_the_timeline(owner):
    first, second, third = (owner.agent.lease(mode="shared") for _ in range(3))
    record(third, "theirs")
    ok(owner.agent.post(f"/tasks/{first.task}/finish", outcome="succeeded"))
    revoke(actor=owner.actor, session_id=first.session)

    opener, joiner = (Tab(owner).get(f"/tasks/{each.task}/").words for each in (first, second))
    assert "Session opened" in opener and "joined" not in opener and "Session ended" not in opener
    assert joiner.count("joined") == 1 and "Session ended" in joiner and "theirs" not in joiner


def test_paging_either_way_shows_each_step_once(owner, lease):
    names = [f"step{number}" for number in range(130)]
    record(lease, *names)
    tab = Tab(owner)
    for start, way in (("", "Next"), ("?before=end", "Previous")):
        pages = [tab.get(f"/tasks/{lease.task}/{start}")]
        while url := link(pages[-1], way):
            pages.append(tab.get(url))
        assert [kind for each in pages[:: 1 if way == "Next" else -1] for kind in kinds(each)] == names


@pytest.mark.parametrize("query", ["after=x", "before=2027_1", "window=main", "window=%00"])
def test_a_damaged_link_is_explained(owner, lease, query):
    assert "damaged" in Tab(owner).get(f"/tasks/{lease.task}/?{query}").words


def test_the_query_count_does_not_grow_with_steps_or_windows(owner, lease):
    def count():
        with CaptureQueriesContext(connection) as queries:
            tab.get(f"/tasks/{lease.task}/")
        return len(queries)

    tab = Tab(owner)
    record(lease, "click")
    owner.approve(lease.ask())
    few = count()
    for number in range(8):
        record(lease, "click", "click", window=f"tab {number}")
        owner.approve(lease.ask(object=f"cart {number}"))
    assert count() == few


def test_a_tasks_person_and_auditors_read_it_and_admins_do_not(owner, auditor, admin, teammate, lease):
    record(lease, "click")
    for path in (f"/tasks/{lease.task}/", f"/tasks/steps/{Step.unscoped.get().pk}/"):
        assert [Tab(each).get(path).status_code for each in (owner, auditor, admin, teammate)] == [200, 200, 404, 404]
    assert Tab(auditor).post(f"/tasks/{lease.task}/stop/").status_code == 403


def test_steps_export_as_json_lines(owner, lease):
    record(lease, "open", "click")
    lines = Tab(owner).export(f"/tasks/{lease.task}/export/").html.splitlines()
    assert [(each["kind"], each["identity"]) for each in map(json.loads, lines)] == [
        ("open", "work"),
        ("click", "work"),
    ]


def test_a_silent_task_shows_as_interrupted_and_its_person_can_stop_it(clock, owner, lease):
    clock.advance(minutes=3)
    owner.agent.task("Book a train")
    tab = Tab(owner)
    assert in_order(tab.get("/tasks/").words, "Book a train", "Running", "printer paper", "Interrupted")
    assert "Book a train" not in tab.get("/tasks/", state="interrupted").words
    assert "fallen silent" in tab.get(f"/tasks/{lease.task}/").words

    assert "Nothing has happened yet" in tab.get(f"/tasks/{lease.task}/stop/").words
    assert "Task stopped · owner@example.com" in tab.post(f"/tasks/{lease.task}/stop/").words
    assert refusal(lease.get("/whoami")) == (401, "session_ended")


def test_a_person_is_asked_about_a_write_that_nobody_resolved_and_settles_it(clock, owner, auditor, lease):
    action = owner.approve(lease.ask())
    ok(lease.start(action))
    tab, settle = Tab(owner), f"/approvals/{action}/settle/"
    assert "does not need checking" in tab.post(settle, outcome="failed").words

    for minutes in (2, 15):
        assert settle not in tab.get("/").html
        clock.advance(minutes=minutes, seconds=1)
        lapse_actions()
    assert settle in tab.get("/").html and "cart 17" in tab.get(settle).words
    assert Tab(auditor).post(settle, outcome="failed").status_code == 404
    assert tab.post(settle).status_code == 422

    for _ in range(2):
        assert "Approved, and done" in tab.post(settle, outcome="succeeded", note="Order 1004").words
    assert "does not need checking" in tab.post(settle, outcome="failed").words
    assert Action.unscoped.values_list("state", "note").get() == ("succeeded", "Order 1004")
    assert settle not in tab.get("/").html
