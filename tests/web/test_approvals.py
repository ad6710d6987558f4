import pytest

from sessions_app.actions.models import Grant
from sessions_app.audit.models import AuditEvent
from sessions_app.lifecycle import ending
from tests.support.desk import PASSWORD, SHOP, ok, refusal
from tests.support.web import Tab


@pytest.fixture
def tab(owner):
    return Tab(owner)


def state(lease, action):
    return ok(lease.get(f"/actions/{action}"))["state"]


def test_the_page_shows_what_the_approval_covers(owner, tab):
    owner.agent.lease(task=owner.agent.task("Check prices"), mode="shared", site_tenant="b-company")
    lease = owner.agent.lease(mode="shared")
    asked = ok(lease.post("/actions", **lease.body(amount="EUR <b>42</b>")))
    assert "Place an order on shop.example" in tab.get("/approvals/").words
    reply = tab.get(asked["approval_url"])
    shown = ("Nothing has happened yet", "work", "b-company", "cart 17", "EUR <b>42</b>", "assume it cannot")
    for words in (*shown, "Reorder printer paper", "Check prices", "Approve placing this order"):
        assert words in reply.words
    assert "<title>(1) " in reply.html
    assert state(lease, asked["id"]) == "awaiting_approval"


def test_a_double_click_gives_one_approval_and_one_receipt(tab, lease):
    action = lease.ask("send_message")
    for _ in range(2):
        reply = tab.post(f"/approvals/{action}/", decision="approve", repeats=3)
        assert (reply.status_code, "The agent can now do this once" in reply.words) == (200, True)
    assert AuditEvent.unscoped.filter(event="action.approved").count() == Grant.unscoped.count() == 1


def test_the_receipt_shows_what_was_approved_in_advance(tab, lease):
    reply = tab.post(f"/approvals/{lease.ask('send_message')}/", decision="approve", repeats=3)
    assert "Approved in advance" in reply.words and "3 more times" in reply.words


@pytest.mark.parametrize(("kind", "repeats"), [("send_message", 3), ("sign_in", 0)])
def test_taking_an_approval_back_also_takes_back_what_it_approved_in_advance(owner, tab, lease, kind, repeats):
    owner.approve(lease.ask("delete_content"), repeats=1)
    action = owner.approve(lease.ask(kind), repeats=repeats)
    covered = lease.ask(kind)
    tab.post(f"/approvals/{action}/", decision="reject")
    assert state(lease, covered) == "cancelled"
    assert state(lease, lease.ask(kind)) == "awaiting_approval"
    assert state(lease, lease.ask("delete_content")) == "approved"


def test_a_rejection_carries_its_note(tab, lease):
    action = lease.ask()
    assert "Too dear" in tab.post(f"/approvals/{action}/", decision="reject", note="Too dear").words
    assert ok(lease.get(f"/actions/{action}"))["note"] == "Too dear"
    assert "Rejected" in tab.get("/approvals/decided/").words


def test_approving_too_late_says_what_happened(owner, tab, lease):
    action = lease.ask()
    ending.revoke(actor=owner.actor, session_id=lease.session)
    assert "It did not happen" in tab.post(f"/approvals/{action}/", decision="approve").words


def test_an_order_cannot_be_approved_in_advance(tab, lease):
    action = lease.ask()
    assert "Approve more like this" not in tab.get(f"/approvals/{action}/").words
    assert tab.post(f"/approvals/{action}/", decision="approve", repeats=5).status_code == 422
    assert state(lease, action) == "awaiting_approval"


def test_the_inbox_shows_what_waits_behind_what(owner, tab, lease):
    ok(lease.start(owner.approve(lease.ask())))
    queued = owner.approve(lease.ask("change_booking"))
    owner.approve(lease.ask(object="cart 18"))
    words = tab.get("/approvals/").words
    assert words.count("Waits behind the one above") == 1
    assert words.index("Running") < words.index("Change a booking") < words.index("cart 18")
    assert "It waits its turn behind Place an order" in tab.get(f"/approvals/{queued}/").words


def test_after_a_long_silence_the_person_signs_in_again_first(owner, clock, tab):
    task = owner.agent.task()
    clock.advance(minutes=16)
    tab.get("/")
    clock.advance(minutes=16)
    late = owner.agent.lease(task=task)
    action = late.ask()
    assert "reauthenticate" in tab.get(f"/approvals/{action}/")["Location"]
    tab.post(f"/approvals/{action}/", decision="approve")
    assert state(late, action) == "awaiting_approval"
    tab.post("/accounts/reauthenticate/", password=PASSWORD)
    tab.post(f"/approvals/{action}/", decision="approve")
    assert state(late, action) == "approved"


def test_a_denial_leads_to_the_sites_own_page_and_ends_the_identitys_sessions(owner, tab, lease):
    sibling, personal = owner.agent.lease("www.shop.example"), owner.agent.lease(identity="personal")
    denials = [ok(lease.post("/actions", kind="change_password", url="https://elsewhere.example/x")) for _ in range(2)]
    assert tab.get("/manual/").words.count("Change the password") == 1

    before = tab.get(denials[0]["handover_url"])
    assert "look-alike" in before.words and "2 are live now" in before.words
    ok(lease.get("/whoami"))

    after = tab.post(denials[0]["handover_url"], step="start")
    assert f'href="{SHOP}/.well-known/change-password"' in after.html
    assert "elsewhere.example" not in before.html + after.html
    assert refusal(lease.get("/whoami")) == refusal(sibling.get("/whoami")) == (401, "session_ended")
    ok(personal.get("/whoami"))

    tab.post(denials[0]["handover_url"], step="done")
    assert [ok(owner.agent.get(f"/actions/{each['id']}"))["manual_flow"] for each in denials] == ["done", "done"]
    again = ok(personal.post("/actions", kind="change_card", url=SHOP))
    assert "look-alike" not in tab.get(again["handover_url"]).words
    assert "Dismissed" in tab.post(again["handover_url"], step="dismiss").words
    ok(personal.get("/whoami"))


def test_home_shows_repeated_denials_as_one_flow_so_that_they_hide_no_other(owner, lease):
    for kind in [*["change_password"] * 6, "change_card"]:
        ok(lease.post("/actions", kind=kind, url=SHOP))
    words = Tab(owner).get("/").words
    assert "Needs your decision 2" in words
    assert words.count("Change the password") == words.count("Change a saved payment method") == 1
