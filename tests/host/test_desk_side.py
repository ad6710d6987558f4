"""The desk's half, with the test in the place of a host."""

import pytest

from sessiondesk.addresses import Address
from sessiondesk.host.work import SessionSpec
from sessions_app.actions.policy import register_site
from sessions_app.lifecycle.hosting import lose_host, lose_silent_hosts
from sessions_app.sessions.hosts import issue_host_key
from sessions_app.sessions.models import Alert, Host
from tests.support.desk import SHOP, Api, ok, refusal
from tests.support.web import Tab

BOOT = "ab" * 16
ORDER = {"method": "POST", "url": f"{SHOP}/checkout", "fields": ["sku", "address"], "fingerprint": "one box"}


class HostApi(Api):
    def __init__(self, name="First", capacity=2):
        super().__init__(issue_host_key(name)[1])
        ok(self.post("/host/hello", boot=BOOT, url=f"ws://{name}.example", capacity=capacity))

    def work(self):
        return ok(self.get(f"/host/work?boot={BOOT}"))

    def write(self, lease, **changes):
        return self.post(f"/host/leases/{lease.id}/writes", **ORDER | changes)


@pytest.fixture
def host(db):
    return HostApi()


@pytest.fixture
def lease(owner, host):
    return owner.agent.lease(hosted=True)


def test_a_session_goes_to_the_host_with_most_room(owner, host):
    HostApi("Second", capacity=3)
    chosen = [owner.agent.lease(hosted=True).data["cdp_url"].split("/")[2] for _ in range(5)]
    assert chosen[0] == "Second.example" and chosen.count("First.example") == 2
    full = owner.agent.post(f"/tasks/{owner.agent.task()}/leases", site=SHOP, identity="work", hosted=True)
    assert refusal(full) == (503, "no_host")


def test_a_host_asks_about_a_read_that_a_rule_names_under_another_name_of_the_site(admin, host, lease):
    def asks_about(path):
        return SessionSpec.parse(host.work()["sessions"][0]).site.may_have_read_rule(Address.parse(SHOP + path))

    rule = '[[rules]]\nmethod = "GET"\npath = "{}"\nkind = "change_autopay"'
    register_site(actor=admin.actor, origin="https://www.shop.example", recipe_text=rule.format("/autopay"))
    register_site(actor=admin.actor, origin="https://other.example", recipe_text=rule.format("/cart"))
    assert asks_about("/autopay") and not asks_about("/cart")
    assert ok(host.write(lease, method="GET", url=f"{SHOP}/autopay", fields=[]))["action"]["tier"] == "denied"


def test_a_host_asks_about_a_read_that_a_rule_of_an_extra_origin_names(admin, host, lease):
    rule = '[[rules]]\nmethod = "GET"\npath = "/autopay"\nkind = "change_autopay"'
    register_site(actor=admin.actor, origin=SHOP, recipe_text='extra_origins = ["https://pay.example"]')
    register_site(actor=admin.actor, origin="https://pay.example", recipe_text=rule)
    site = SessionSpec.parse(host.work()["sessions"][0]).site
    assert site.may_have_read_rule(Address.parse("https://pay.example/autopay"))


def test_a_host_speaks_only_for_its_own_sessions(owner, host, lease):
    other, action = HostApi("Second"), ok(host.write(lease))["action"]["id"]
    calls = {
        f"/host/leases/{lease.id}/writes": ORDER,
        f"/host/leases/{lease.id}/steps": {"steps": []},
        f"/host/leases/{lease.id}/trespass": {},
        f"/host/leases/{lease.id}/actions/{action}/result": {"outcome": "failed"},
        f"/host/sessions/{lease.session}/site-tenant": {"site_tenant": "b"},
        f"/host/sessions/{lease.session}/proof": {"verdict": "verified_gone"},
        f"/host/sessions/{lease.session}/lost": {},
    }
    for path, body in calls.items():
        assert refusal(other.post(path, **body)) == (404, "not_found")
        assert refusal(owner.agent.post(path, **body)) == refusal(lease.post(path, **body)) == (403, "wrong_credential")
    assert other.work()["sessions"] == [] and len(host.work()["sessions"]) == 1
    assert host.get("/sessions").status_code in (401, 403)


def test_one_matching_retry_is_sent(owner, host, lease):
    first, again = ok(host.write(lease)), ok(host.write(lease))
    assert (first["send"], again["send"], again["action"]["id"]) == (False, False, first["action"]["id"])
    owner.approve(first["action"]["id"])
    assert [action["state"] for action in host.work()["sessions"][0]["actions"]] == ["approved"]
    assert not ok(host.write(lease, fingerprint="ten boxes"))["send"]
    assert [ok(host.write(lease))["send"] for _ in range(2)] == [True, False]


@pytest.mark.parametrize(
    ("declared", "request_", "sent"),
    [
        ("place_order", {}, True),
        ("other_write", {"url": f"{SHOP}/do", "label": "Place order"}, False),
        ("sign_in", {"url": f"{SHOP}/notes", "fields": ["text"]}, False),
        ("place_order", {"fields": ["old_password", "new_password"]}, False),
    ],
)
def test_a_declared_action_covers_only_a_request_of_its_kind(owner, host, lease, declared, request_, sent):
    url = (ORDER | request_)["url"]
    ok(lease.start(owner.approve(lease.ask(declared, url=url)), declared, url=url))
    assert not ok(host.write(lease, url=f"{SHOP}/elsewhere"))["send"]
    assert [ok(host.write(lease, **request_))["send"] for _ in range(2)] == [sent, False]


def test_a_providers_answer_posted_back_is_part_of_the_sign_in(owner, host, lease):
    at_provider = {"url": "https://id.example/login", "fields": ["username"]}
    owner.approve(ok(host.write(lease, **at_provider))["action"]["id"])
    steps = [
        at_provider,
        {"url": "https://id.example/kmsi", "fields": ["remember"]},
        {"url": f"{SHOP}/signin-oidc", "fields": ["code", "state"]},
        {"url": f"{SHOP}/saml/acs", "fields": ["SAMLResponse", "RelayState"]},
    ]
    assert [ok(host.write(lease, **step))["send"] for step in steps] == [True] * 4
    assert refusal(host.write(lease, url="https://other.example/checkout")) == (403, "outside_site")


def test_an_expired_session_leaves_the_work_with_no_job_running(host, lease, clock):
    clock.advance(minutes=31)
    assert host.work()["sessions"] == []
    assert refusal(host.write(lease)) == (401, "session_ended")


def test_a_silent_host_loses_its_sessions_once_and_can_still_prove_them_gone(owner, host, lease, clock):
    clock.advance(seconds=30)
    ok(host.post("/host/heartbeat", sessions=[]))
    clock.advance(seconds=30)
    lose_silent_hosts()
    ok(lease.get("/whoami"))

    clock.advance(seconds=20)
    lose_silent_hosts(), lose_silent_hosts()
    assert lease.get("/whoami").data["reason"] == "host_lost"
    assert [(alert.kind, alert.closed_at) for alert in Alert.unscoped.all()] == [("lost", None)]

    ok(host.post(f"/host/sessions/{lease.session}/proof", verdict="verified_gone"))
    assert Alert.unscoped.get().closed_at


def test_a_host_that_starts_again_is_not_lost_with_the_process_before_it(owner, host):
    as_the_job_found_it = Host.objects.get()
    ok(host.post("/host/hello", boot="cd" * 16, url="ws://First.example", capacity=2))
    lease = owner.agent.lease(hosted=True)
    lose_host(as_the_job_found_it)
    ok(lease.get("/whoami"))
    assert owner.agent.lease(hosted=True).data["cdp_url"]


def test_a_replaced_key_stops_working(host):
    issue_host_key("First")
    assert refusal(host.get(f"/host/work?boot={BOOT}")) == (401, "unauthenticated")


def test_only_the_sessions_person_looks_into_it_or_opens_its_websockets(owner, admin, auditor, host, lease):
    action, path = ok(host.write(lease))["action"]["id"], f"/sessions/{lease.session}/websockets/"
    for other in (admin, auditor):
        assert Tab(other).get(f"/approvals/{action}/screen/").status_code == 404
        assert Tab(other).post(path, allowed="yes").status_code == 404
    assert not host.work()["sessions"][0]["websockets"]
    Tab(owner).post(path, allowed="yes")
    assert host.work()["sessions"][0]["websockets"]
    assert "1 of 2 free" in Tab(admin).get("/hosts/").words
