"""The server's session is the only truth about the current tenant."""

import pytest
from django.http import HttpResponse
from django.urls import include, path

from tests.support.desk import join, ok
from tests.support.web import Tab

urlpatterns = [path("forgotten/", lambda request: HttpResponse("secret")), path("", include("dashboard.urls"))]


@pytest.fixture
def elsewhere(owner):
    """The owner again, in a second tenant."""
    return join("owner@example.com", slug="globex", role="admin")


def test_a_form_from_before_a_switch_is_refused(owner, elsewhere):
    lease, old = elsewhere.agent.lease(), Tab(owner)
    new = old.another()
    assert "Switched from acme to globex." in new.switch("globex").words

    reply = old.post("/end-mine/")
    assert reply.status_code == 409
    assert "opened in acme, but your current tenant is now globex" in reply.words
    assert "Current tenant: globex | user: owner@example.com | environment: sandbox | state: stale" in reply.html
    assert new.context not in reply.html
    assert lease.get("/whoami").status_code == 200


def test_a_poll_from_before_a_switch_gets_no_rows(owner, elsewhere):
    elsewhere.agent.lease("https://globex-only.example")
    old = Tab(owner)
    old.another().switch("globex")
    for polled in "/", "/pulse/":
        reply = old.poll(polled)
        assert (reply.status_code, reply["Desk-State"]) == (409, "stale")
        assert b"globex-only" not in reply.content


def test_switching_there_and_back_still_changes_the_context(owner, elsewhere):
    old = Tab(owner)
    new = old.another()
    new.switch("globex")
    new.switch("acme")
    assert old.post("/identities/", name="work").status_code == 409


def test_a_form_poll_or_export_without_a_context_is_refused(admin):
    tab = Tab(admin)
    tab.context = ""
    replies = tab.poll("/"), tab.get("/all-sessions/export/"), tab.post("/identities/", name="work")
    assert [reply.status_code for reply in replies] == [409, 409, 409]


def test_whoami_agrees_with_the_badge(owner, elsewhere):
    tab = Tab(owner)
    tab.switch("globex")
    facts = tab.get("/api/v1/whoami").json()
    assert facts == {
        "tenant": "globex",
        "user": "owner@example.com",
        "environment": "sandbox",
        "role": "admin",
        "context": tab.context,
        "read_only": False,
    }
    assert tab.get("/api/v1/sessions").status_code == Tab().get("/api/v1/whoami").status_code == 401


def test_nobody_switches_into_a_tenant_that_is_not_theirs(owner, outsider):
    tab = Tab(owner)
    assert tab.switch("globex").status_code == 404
    assert "Current tenant: acme" in tab.get("/", tenant="globex").html


def test_a_link_into_another_of_the_persons_tenants_offers_the_switch(owner, teammate, elsewhere):
    link, tab = f"/sessions/{elsewhere.agent.lease().session}/", Tab(owner)
    offer = tab.get(link)
    assert "Switch to globex" in offer.words
    assert "shop.example" not in offer.html
    assert "globex" not in Tab(teammate).get(link).html
    assert "Reorder printer paper" in tab.post("/tenants/", tenant="globex", next=link).words


@pytest.mark.parametrize("target", ["https://evil.example/", "//evil.example/", "/\\evil.example", "javascript:1"])
def test_a_switch_stays_on_the_desk(owner, elsewhere, target):
    assert Tab(owner).post("/tenants/", tenant="globex", next=target).redirect_chain == [("/", 302)]


def test_home_counts_what_is_in_the_other_tenants(owner, elsewhere):
    elsewhere.agent.lease().ask()
    join("teammate@example.com", slug="globex").agent.lease()
    words = Tab(owner).get("/").words
    assert "globex Live sessions: 1 · Waiting for you: 1" in words
    assert "shop.example" not in words


@pytest.mark.urls(__name__)
def test_a_view_that_does_not_say_who_may_use_it_is_refused(admin):
    assert Tab(admin).get("/forgotten/").status_code == 404


def open_link(agent):
    link = ok(agent.post("/read-only-link"))["link"]
    tab = Tab()
    assert tab.get(link).url == "/"
    tab.get("/")
    return tab, link


def test_an_agents_link_works_once_and_shows_what_its_key_sees(admin):
    mine = admin.agent.lease("https://mine.example")
    other = admin.new_agent("Other").lease("https://other.example")
    tab, link = open_link(admin.agent)
    home = tab.get("/")
    assert "Current tenant: acme | user: admin@example.com | environment: sandbox | state: ready" in home.html
    assert "mine.example" in home.words
    assert "other.example" not in home.words
    assert [tab.get(f"/sessions/{each.session}/").status_code for each in (mine, other)] == [200, 404]
    assert tab.get("/api/v1/whoami").json()["read_only"]
    assert Tab().get(link).status_code == 404


def test_an_agents_link_changes_nothing_and_has_no_admin_rights(admin):
    lease = admin.agent.lease()
    tab, _ = open_link(admin.agent)
    for refused in "/all-sessions/", "/members/", "/tenants/", "/logins/", "/agents/new/":
        assert tab.get(refused).status_code == 403
    assert tab.post(f"/sessions/{lease.session}/end/").status_code == tab.post("/").status_code == 403
    assert tab.get("/accounts/password/change/").url.startswith("/accounts/login/")


def test_an_agents_link_expires_and_its_login_ends_with_the_key(owner, clock):
    unopened = ok(owner.agent.post("/read-only-link"))["link"]
    tab, _ = open_link(owner.agent)
    clock.advance(minutes=3)
    assert (Tab().get(unopened).status_code, tab.get("/").status_code) == (404, 200)
    Tab(owner).post(f"/agents/{owner.agent.id}/revoke/")
    assert tab.get("/").status_code == 302


def test_an_agents_link_does_not_replace_a_persons_login(owner):
    tab = Tab(owner)
    assert tab.get(ok(owner.agent.post("/read-only-link"))["link"]).status_code == 409
    assert not tab.get("/api/v1/whoami").json()["read_only"]
