import pytest

from sessions_app.actions import approvals, grants
from sessions_app.actions.models import Action, Grant
from sessions_app.actions.states import lapse_actions
from sessions_app.core.errors import Conflict, Forbidden, Invalid, NotFound
from sessions_app.lifecycle import ending
from sessions_app.tenants.agents import key_holder
from tests.support.desk import SHOP, ok, refusal


def state(api, action):
    return ok(api.get(f"/actions/{action}"))["state"]


def wait(lease, clock, minutes):
    """Let time pass for a task that keeps its heartbeat."""
    for _ in range(minutes):
        clock.advance(minutes=1)
        ok(lease.get("/whoami"))


def test_a_read_runs_at_once_and_is_recorded_with_its_window_and_task(lease):
    reply = ok(lease.post("/actions", kind="read_list", url=f"{SHOP}/orders?token=abc", window="w1"))
    assert (reply["tier"], reply["state"]) == ("parallel", "allowed")
    action = Action.unscoped.get()
    assert (str(action.task_id), action.window, action.url) == (lease.task, "w1", f"{SHOP}/orders")


@pytest.mark.parametrize("kind", ["view_page", "place_order", "change_password"])
def test_a_token_that_was_read_as_a_fields_name_is_not_stored(lease, kind):
    lease.ask(kind, fields=["quantity", "keys[9f8a7b6c5d4e3f2a1b0c]"])
    assert Action.unscoped.get().fields == ["quantity", "keys[~]"]


def test_a_write_starts_once_and_only_after_approval(owner, lease):
    action = lease.ask()
    assert refusal(lease.start(action)) == (409, "not_approved")
    owner.approve(action)
    owner.approve(action)
    assert ok(lease.start(action))["state"] == "running"
    assert refusal(lease.start(action)) == (409, "already_started")
    assert ok(lease.post(f"/actions/{action}/result", outcome="succeeded"))["state"] == "succeeded"
    ok(lease.post(f"/actions/{action}/result", outcome="succeeded"))
    assert refusal(lease.post(f"/actions/{action}/result", outcome="failed")) == (409, "already_answered")
    assert refusal(lease.start(action)) == (409, "already_started")


@pytest.mark.parametrize(
    "change",
    [
        {"amount": "1000"},
        {"object": "cart 18"},
        {"url": f"{SHOP}/do?to=elsewhere"},
        {"kind": "transfer_money"},
        {"reversible": True},
        {"fields": ["new_password"]},
        {"fingerprint": "another body"},
    ],
)
def test_an_approval_covers_exactly_its_details(owner, lease, change):
    action = owner.approve(lease.ask(amount="10"))
    assert refusal(lease.start(action, **{"amount": "10", **change})) == (409, "details_changed")
    ok(lease.start(action, amount="10"))


def test_only_the_owner_approves_and_only_in_person(owner, teammate, admin, auditor, outsider, lease):
    action = lease.ask()
    for other in (teammate, admin, auditor, outsider):
        with pytest.raises(NotFound):
            other.approve(action)
    for key in (owner.agent, owner.script):
        with pytest.raises(Forbidden):
            approvals.approve(actor=key_holder(key.token).actor, action_id=action)
    assert state(lease, action) == "awaiting_approval"


def test_the_agent_receives_the_note_of_a_rejection(owner, lease):
    action = lease.ask()
    approvals.reject(actor=owner.actor, action_id=action, note="Too dear")
    assert ok(lease.get(f"/actions/{action}"))["note"] == "Too dear"
    with pytest.raises(Conflict):
        owner.approve(action)


def test_deadlines_hold_with_no_scheduler(owner, lease, clock):
    undecided, unused = lease.ask(), owner.approve(lease.ask())
    wait(lease, clock, 10)
    assert [state(lease, undecided), state(lease, unused)] == ["expired", "expired"]
    assert refusal(lease.start(unused)) == (409, "not_approved")
    with pytest.raises(Conflict):
        owner.approve(undecided)
    lapse_actions()
    assert set(Action.unscoped.values_list("state", flat=True)) == {"expired"}


def test_ending_cancels_what_waits_and_leaves_what_runs_unknown(owner, lease):
    waiting, running = lease.ask(), owner.approve(lease.ask())
    ok(lease.start(running))
    ending.revoke(actor=owner.actor, session_id=lease.session)
    assert [state(owner.agent, waiting), state(owner.agent, running)] == ["cancelled", "unknown"]
    assert ok(owner.agent.post(f"/actions/{running}/result", outcome="succeeded"))["state"] == "succeeded"


def test_a_denied_action_can_never_be_approved_or_started(owner, lease):
    body = {
        "kind": "fill_form",
        "url": f"{SHOP}/account/password",
        "method": "POST",
        "fields": ["old_password", "new_password"],
    }
    reply = ok(lease.post("/actions", **body))
    assert (reply["tier"], reply["kind"], reply["approval_url"]) == ("denied", "change_password", None)
    with pytest.raises(NotFound):
        owner.approve(reply["id"])
    assert refusal(lease.post(f"/actions/{reply['id']}/start", **body)) == (409, "not_approved")


@pytest.mark.parametrize(
    ("may", "kind", "allowed"),
    [
        (None, "sign_in", True),
        (None, "other_write", False),
        (["sign_in"], "place_order", False),
        (["Place order"], "other_write", True),
        (["place_order"], "transfer_money", False),
        (["any_write"], "transfer_money", True),
        (None, "a kind of its own", False),
    ],
)
def test_a_lease_asks_only_for_what_it_may(owner, may, kind, allowed):
    lease = owner.agent.lease(may=may)
    assert refusal(lease.post("/actions", **lease.body(kind))) == ((201, None) if allowed else (403, "outside_purpose"))


@pytest.mark.parametrize(
    ("site", "url", "inside"),
    [
        (SHOP, "https://pay.shop.example/x", True),
        (SHOP, "http://shop.example/x", False),
        (SHOP, "https://shop.example.other.example/x", False),
        (SHOP, "https://shop.example@other.example/x", False),
        (SHOP, "https://other.example\\@shop.example/x", False),
        (SHOP, "https://myshop.example/x", False),
        ("https://one.github.io", "https://two.github.io/x", False),
        ("https://shop.co.uk", "https://other.co.uk/x", False),
        ("localhost:8001", "http://localhost:8002/x", False),
        ("127.0.0.1:8001", "http://127.0.0.1:8001/x", True),
    ],
)
def test_a_write_stays_on_its_site(owner, site, url, inside):
    lease = owner.agent.lease(site)
    assert refusal(lease.post("/actions", **lease.body(url=url))) == ((201, None) if inside else (403, "outside_site"))


def test_a_switch_makes_the_old_context_stale_and_voids_approvals(owner):
    lease = owner.agent.lease(site_tenant="a-company")
    old, approved = lease.body(), owner.approve(lease.ask())
    new_context = ok(lease.post("/site-tenant", site_tenant="b-company"))["context"]

    for path in ("/actions", f"/actions/{approved}/start"):
        stale = lease.post(path, **old)
        assert refusal(stale) == (409, "stale_context")
        assert (stale.data["meant"], stale.data["current"]) == ("a-company", "b-company")
        assert new_context not in stale.content.decode()
    for meant in ("a-company", None):
        assert refusal(lease.post("/actions", **lease.body(site_tenant=meant))) == (409, "wrong_tenant")
    assert list(Action.unscoped.values_list("state", flat=True)) == ["cancelled"]

    ok(lease.post("/site-tenant", site_tenant="a-company"))
    assert refusal(lease.post("/actions", **old)) == (409, "stale_context")


def test_a_task_has_at_most_twenty_waiting(lease):
    for _ in range(20):
        lease.ask()
    assert refusal(lease.post("/actions", **lease.body())) == (429, "too_many_approvals")


def test_a_bounded_approval_covers_one_kind_on_one_path_up_to_a_count(owner, lease):
    owner.approve(lease.ask("send_message"), repeats=2)
    others = [
        lease.ask("send_message", url=f"{SHOP}/else"),
        lease.ask("delete_content"),
        owner.agent.lease().ask("send_message"),
    ]
    assert {state(owner.agent, each) for each in others} == {"awaiting_approval"}
    assert [state(lease, lease.ask("send_message")) for _ in range(3)] == ["approved", "approved", "awaiting_approval"]


def test_a_bounded_approval_can_be_withdrawn(owner, lease):
    owner.approve(lease.ask("send_message"), repeats=5)
    drawn = lease.ask("send_message")
    grants.withdraw(actor=owner.actor, grant_id=Grant.unscoped.get().pk)
    assert [state(lease, drawn), state(lease, lease.ask("send_message"))] == ["cancelled", "awaiting_approval"]


@pytest.mark.parametrize("kind", ["place_order", "transfer_money"])
def test_money_is_approved_one_at_a_time(owner, lease, kind):
    action = lease.ask(kind)
    with pytest.raises(Invalid):
        owner.approve(action, repeats=1)
    assert state(lease, action) == "awaiting_approval"


def test_one_approval_covers_five_minutes_of_signing_in_at_the_named_provider(owner, lease, clock):
    def at(provider):
        return {"url": f"{provider}/step", "identity_provider": provider}

    assert refusal(lease.post("/actions", **lease.body("sign_in", url="https://id.example/step"))) == (
        403,
        "outside_site",
    )
    owner.approve(lease.ask("sign_in", **at("https://id.example")))
    assert state(lease, lease.ask("sign_in", **at("https://id.example"))) == "approved"
    assert state(lease, lease.ask("sign_in")) == "approved"
    assert state(lease, lease.ask("sign_in", **at("https://other.example"))) == "awaiting_approval"
    wait(lease, clock, 5)
    assert state(lease, lease.ask("sign_in")) == "awaiting_approval"
