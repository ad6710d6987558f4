import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from sessions_app.audit.models import AuditEvent
from sessions_app.sessions.models import Session
from tests.support.desk import ok
from tests.support.web import Tab

MARKUP = '<img src=x onerror="alert(1)">'


def version_of(reply):
    return re.search(r'id="home"[^>]* data-poll="(\w+)"', reply.html)[1]


def test_dead_sessions_leave_the_list_without_a_scheduler(owner, clock):
    revoked = owner.agent.lease("https://revoked.example")
    owner.agent.lease("https://expired.example", ttl_seconds=60)
    owner.agent.lease("https://live.example")
    tab = Tab(owner)
    tab.post(f"/sessions/{revoked.session}/end/")
    clock.advance(seconds=61)

    home, history = tab.get("/").words, tab.get("/history/").words
    assert "Live sessions 1 " in home
    assert re.findall(r"(\w+)\.example", home) == ["live"]
    assert re.findall(r"(\w+)\.example", history) == ["expired", "revoked"]


def test_home_shows_decisions_then_alerts_then_sessions(owner, lease):
    lease.ask(amount="EUR 42.00")
    ended = owner.agent.lease("https://old.example")
    ok(owner.agent.post(f"/sessions/{ended.session}/revoke"))
    ok(owner.agent.post(f"/sessions/{ended.session}/proof", verdict="still_valid"))
    home = Tab(owner).get("/")
    assert re.search(
        "Place an order on shop.example.*EUR 42.00.*still accepts.*Live sessions.*in 30 minutes", home.words
    )
    assert "<title>(1) Home" in home.html

    tab = Tab(owner)
    assert "still accepts" not in tab.post(re.search(r"/alerts/[-\w]+/acknowledge/", home.html)[0]).words


def test_acknowledging_all_alerts_leaves_those_of_others(owner, admin):
    for person in (owner, admin, admin):
        ended = person.agent.lease().session
        ok(person.agent.post(f"/sessions/{ended}/revoke"))
        ok(person.agent.post(f"/sessions/{ended}/proof", verdict="still_valid"))
    assert "still accepts" not in Tab(admin).post("/alerts/").words
    assert "still accepts" in Tab(owner).get("/alerts/").words
    assert AuditEvent.unscoped.filter(event="session.alert_acknowledged", owner_id=admin.user.pk).count() == 2


def test_a_poll_is_empty_until_something_on_the_page_changes(owner, teammate, clock):
    tab, lease = Tab(owner), owner.agent.lease(mode="shared", ttl_seconds=600)
    changes = [
        lambda: owner.agent.lease(mode="shared"),
        lambda: ok(lease.post("/site-tenant", site_tenant="b-company")),
        lease.ask,
        lambda: lease.ask("change_password"),
        lambda: tab.post(f"/agents/{owner.agent.id}/pause/"),
        lambda: clock.advance(minutes=11),
    ]
    for change in changes:
        version = version_of(tab.get("/"))
        teammate.agent.lease()
        assert tab.poll("/", version).status_code == 204
        change()
        assert tab.poll("/", version).status_code == 200


def test_ending_asks_first_and_twice_is_no_error(owner, lease):
    tab, path = Tab(owner), f"/sessions/{lease.session}/end/"
    assert "Nothing has happened yet" in tab.get(path).words
    assert lease.get("/whoami").status_code == 200
    for _ in range(2):
        assert "Ended by owner@example.com" in tab.post(path).words
    assert lease.get("/whoami").status_code == 401


@pytest.mark.parametrize("verdict", [None, "verified_gone", "still_valid", "inconclusive", "unverifiable"])
def test_the_receipt_promises_no_more_than_was_proved(owner, lease, verdict):
    tab = Tab(owner)
    tab.post(f"/sessions/{lease.session}/end/")
    if verdict:
        ok(owner.agent.post(f"/sessions/{lease.session}/proof", verdict=verdict))
    words = tab.get(f"/sessions/{lease.session}/").words
    assert ("The site may still have you signed in" in words) == (verdict != "verified_gone")
    assert ("the agent's own word" in words) == bool(verdict)
    assert ("The agent's own word" in tab.get("/history/").words) == bool(verdict)


def test_end_all_mine_ends_more_than_one_page_and_only_mine(admin, teammate):
    others = teammate.agent.lease()
    first = Session.unscoped.filter(pk=admin.agent.lease().session).values().get()
    del first["id"]
    Session.unscoped.bulk_create(Session(**first) for _ in range(999))
    tab = Tab(admin)
    assert "Live sessions 1,000" in tab.get("/").words
    assert "Ended 1,000 sessions" in tab.post("/end-mine/").words
    assert [str(each.pk) for each in Session.unscoped.filter(ended_at=None)] == [others.session]


def test_a_paused_agent_is_refused_until_resumed(owner, lease):
    tab, read = Tab(owner), {"kind": "view_page", "url": "https://shop.example/"}
    assert "Agent paused" in tab.post(f"/agents/{owner.agent.id}/pause/").words
    assert lease.post("/actions", **read).data["code"] == "agent_paused"
    tab.post(f"/agents/{owner.agent.id}/resume/")
    ok(lease.post("/actions", **read))


def pages_about(lease):
    about = f"/sessions/{lease.session}/"
    lists = "/ /history/ /alerts/ /agents/ /agents/tenant/ /identities/ /logins/ /members/ /overview/ /end-mine/"
    return [*lists.split(), "/all-sessions/", "/all-sessions/?state=all&sort=site", about, f"{about}end/"]


def test_what_an_agent_writes_stays_text_and_no_page_holds_a_secret(admin, settings):
    agent = admin.new_agent(MARKUP)
    leases = [agent.lease(task=agent.task(MARKUP), identity=MARKUP, site_tenant=MARKUP) for _ in range(2)]
    leases[0].ask(object=MARKUP, amount=MARKUP)
    ok(agent.post(f"/sessions/{leases[1].session}/revoke"))
    ok(agent.post(f"/sessions/{leases[1].session}/proof", verdict="still_valid", detail=MARKUP))
    tab = Tab(admin)
    secrets = agent.token, *(each.token for each in leases), tab.client.cookies[settings.SESSION_COOKIE_NAME].value
    for path in [*pages_about(leases[0]), f"/sessions/{leases[1].session}/"]:
        reply = tab.get(path)
        assert (reply.status_code, reply["Cache-Control"]) == (200, "no-store")
        assert "script-src 'self';" in reply["Content-Security-Policy"]
        assert not [text for text in ("<img src=x", *secrets) if text in reply.html], path
    assert '<q class="agent-text" title="Written by the agent">&lt;img' in tab.get("/").html


def test_no_page_asks_more_queries_for_more_rows(admin):
    def add_rows(number):
        agent = admin.new_agent(f"Agent {number}")
        live, ended = (agent.lease(f"https://{n}{number}.example", identity=str(number), mode="shared") for n in "ab")
        live.ask()
        live.ask("change_password")
        ok(agent.post(f"/sessions/{ended.session}/revoke"))
        ok(agent.post(f"/sessions/{ended.session}/proof", verdict="still_valid"))
        Tab(admin)
        return live

    def queries(path):
        with CaptureQueriesContext(connection) as asked:
            tab.get(path)
        return len(asked)

    tab, paths = Tab(admin), pages_about(add_rows(0))
    few = {path: queries(path) for path in paths}
    for number in range(1, 5):
        add_rows(number)
    assert {path: queries(path) for path in paths} == few


@pytest.mark.parametrize(("zone", "name"), [("Asia/Tokyo", "JST"), ("../../etc/passwd", "UTC"), ("", "UTC")])
def test_exact_times_are_in_the_viewers_zone(owner, lease, zone, name):
    tab = Tab(owner)
    tab.client.cookies["zone"] = zone
    assert re.search(rf"Started \d+-\d+-\d+ \d+:\d+:\d+ {name}", tab.get(f"/sessions/{lease.session}/").words)
