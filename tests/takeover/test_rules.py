"""The desk's half of a take-over, with the test in the place of a host."""

import pytest

from sessions_app.audit.models import AuditEvent
from sessions_app.lifecycle.take_overs import keep_control, lapse_take_overs
from sessions_app.sessions.models import TakeOver
from sessions_app.tenants.logins.viewers import viewer_with
from tests.host.test_desk_side import HostApi
from tests.support.desk import SHOP, ok, refusal
from tests.support.web import Tab


class Case:
    def __init__(self, owner):
        self.host, self.owner, self.tab = HostApi(), owner, Tab(owner)
        self.lease = owner.agent.lease(hosted=True, mode="shared")
        self.page = f"/sessions/{self.lease.session}/watch/"
        self.request = ok(self.lease.post("/sign-in-requests", reason="It wants a <b>code</b>."))["id"]

    @property
    def take_over(self):
        return self.host.work()["sessions"][0].get("take_over")

    def state(self, request=None):
        return ok(self.owner.agent.get(f"/actions/{request or self.request}"))["state"]

    def confirm(self):
        ok(self.host.post(f"/host/sessions/{self.lease.session}/handed-back", take_over=self.take_over["id"]))

    def write(self, path, *fields, host=None):
        request = {"method": "POST", "url": SHOP + path, "fields": fields}
        return (host or self.host).post(f"/host/sessions/{self.lease.session}/own-writes", **request)


@pytest.fixture
def case(owner):
    return Case(owner)


def test_the_request_waits_with_the_approvals_once_and_warns_of_look_alikes(case):
    assert ok(case.lease.post("/sign-in-requests"))["id"] == case.request
    assert case.tab.get("/approvals/").words.count("Sign in for the agent on shop.example") == 1
    for path in (f"/approvals/{case.request}/", case.page):
        assert "Read it letter by letter" in case.tab.get(path).words
    assert "&lt;b&gt;code" in case.tab.get(f"/approvals/{case.request}/").html


def test_bad_requests_name_their_cause(case, owner):
    assert refusal(owner.agent.lease(identity="other").post("/sign-in-requests")) == (409, "not_hosted")
    assert case.lease.post("/sign-in-requests", reason="x" * 301).data["field"] == "reason"
    assert refusal(owner.agent.post("/sign-in-requests")) == (403, "wrong_credential")
    assert case.tab.post(case.page, step="take", window="../x").status_code in (400, 422)
    assert "take control of the browser" in case.tab.post(f"/approvals/{case.request}/", decision="approve").words
    assert (case.state(), case.take_over) == ("awaiting_approval", None)


def test_every_waiting_task_is_told_only_once_the_host_has_given_the_browser_back(case, owner):
    second = ok(owner.agent.lease(hosted=True, mode="shared").post("/sign-in-requests"))["id"]
    case.tab.post(case.page, step="take")
    case.confirm()  # Too early, so it changes nothing.
    case.tab.post(case.page, step="done")
    assert case.state() == "awaiting_approval"

    case.confirm()
    assert (case.state(), case.state(second), case.take_over) == ("succeeded", "succeeded", None)
    assert "letter by letter" not in case.tab.get(case.page).words


def test_giving_up_leaves_the_request_to_be_tried_again_or_rejected(case):
    case.tab.post(case.page, step="take")
    assert "Reject" in case.tab.post(case.page, step="give_up").words
    case.confirm()
    assert case.state() == "awaiting_approval"


def test_input_keeps_control_and_the_request_and_silence_ends_them(case, clock, settings):
    case.tab.post(case.page, step="take")
    for _ in range(3):
        clock.advance(minutes=4)
        keep_control(viewer_with(case.tab.client.cookies[settings.SESSION_COOKIE_NAME].value), case.lease.session)
        lapse_take_overs()
        assert (case.take_over["ended"], case.state()) == (False, "awaiting_approval")

    clock.advance(minutes=5)
    assert refusal(case.write("/login", "password")) == (409, "not_in_control")  # By the clock, before any job.
    assert "no longer had control" in case.tab.post(case.page, step="done").words
    lapse_take_overs()
    case.confirm()
    assert (case.state(), case.take_over) == ("expired", None)


def test_nobody_else_opens_the_page_or_takes_control(case, teammate, admin, auditor, outsider):
    for tab in map(Tab, (teammate, admin, auditor, outsider)):
        assert tab.get(case.page).status_code == tab.post(case.page, step="take").status_code == 404
    reader = Tab()
    reader.get(ok(case.owner.agent.post("/read-only-link"))["link"])
    assert "Watch or take over" not in reader.get(f"/sessions/{case.lease.session}/").words
    assert reader.get(case.page).status_code == reader.post(case.page, step="take").status_code == 403
    assert case.take_over is None


def test_an_admin_can_still_end_the_session(case, admin):
    case.tab.post(case.page, step="take")
    Tab(admin).post(f"/sessions/{case.lease.session}/end/")
    lapse_take_overs()
    assert case.state() == "cancelled" and not TakeOver.unscoped.exists()
    assert "Ended" in case.tab.post(case.page, step="take").words


def test_own_writes_go_unasked_unless_denied_and_only_their_kind_is_kept(case):
    assert refusal(case.write("/checkout", "sku")) == (409, "not_in_control")
    case.tab.post(case.page, step="take")
    assert ok(case.write("/checkout", "sku", "address")) == {"send": True, "kind": "place_order"}
    assert ok(case.write("/account/password", "current_password", "new_password"))["send"] is False
    assert refusal(case.write("/checkout", host=HostApi("Second"))) == (404, "not_found")
    kept = AuditEvent.unscoped.filter(event__startswith="session.own_write").order_by("pk")
    assert [(each.actor, each.detail) for each in kept] == [
        ("owner@example.com", {"act": "place_order"}),
        ("owner@example.com", {"act": "change_password"}),
    ]
