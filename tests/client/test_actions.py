import httpx
import pytest

from sessiondesk import errors
from tests.client.conftest import never_runs, order
from tests.support.tools import eventually


def test_an_order_is_sent_once_and_only_after_approval(desk, lease, shop, person):
    buyer = shop.signed_in()

    def approve(action):
        assert action.approval_url.endswith(f"/approvals/{action.id}/")
        assert not shop.writes("place_order")
        person.approve(action.id)

    with order(lease, on_wait=approve) as action:
        buyer.order()

    assert len(shop.writes("place_order")) == 1
    assert desk.action(action.id).state == "succeeded"
    never_runs(action, errors.AlreadyStarted)


def test_a_read_runs_at_once(lease, shop):
    with lease.action("read_list", url=f"{shop.url}/orders", on_wait=pytest.fail) as action:
        assert (action.tier, action.state) == ("parallel", "allowed")


def test_a_rejection_brings_its_note(lease, person):
    asked = order(lease, on_wait=lambda action: person.reject(action.id, note="Buy the recycled kind"))

    assert never_runs(asked, errors.Rejected).note == "Buy the recycled kind"


@pytest.mark.parametrize("done", [True, False])
def test_a_disguised_password_change_is_handed_over(lease, shop, person, background, done):
    facts = {"method": "POST", "fields": ["current_password", "new_password"]}
    denied = never_runs(lease.action("fill_form", url=f"{shop.url}/account/password", **facts), errors.Denied)
    assert denied.handover_url.endswith(f"/manual/{denied.action.id}/")
    with pytest.raises(errors.StillWaiting):
        denied.action.wait_for_manual_flow(timeout=0)

    waiting = background(denied.action.wait_for_manual_flow, 60)
    person.submit(f"/manual/{denied.action.id}/", step="done" if done else "dismiss")

    assert waiting.result() is done


def test_a_kind_outside_the_leases_purpose_is_refused(lease, shop):
    refusal = never_runs(lease.action("transfer_money", url=f"{shop.url}/pay", object="bill"), errors.OutsidePurpose)

    assert (refusal.status, refusal.code, refusal.field) == (403, "outside_purpose", "kind")


def test_a_revoke_wakes_the_waiting_agent(lease, person, network, background):
    waiting = background(never_runs, order(lease), errors.SessionEnded)
    eventually(lambda: any("wait" in request.url.params for request in network.requests))

    person.end(lease.session.id)

    assert waiting.result().action.state == "cancelled"


def test_after_a_time_out_the_same_request_can_be_waited_for_again(lease, person, network):
    waiting = never_runs(order(lease, timeout=0), errors.StillWaiting).action
    person.approve(waiting.id)

    with waiting:
        assert waiting.state == "running"
    assert len(network.sent("/actions")) == 1


def test_writes_to_one_object_queue_and_others_do_not(lease, approve):
    with order(lease, on_wait=approve) as first:
        second = never_runs(order(lease, on_wait=approve, timeout=0), errors.StillWaiting).action
        assert second.waits_behind == [first.id]
        with order(lease, object="cart 18", on_wait=approve, timeout=0):
            pass
    with second:
        assert second.state == "running"


def test_losing_the_race_to_start_means_waiting_again(lease, approve, network):
    network.answer("/start", 409, json={"code": "object_busy", "status": 409})

    with order(lease, on_wait=approve) as action:
        assert action.state == "running"
    assert len(network.sent("/start")) == 2


@pytest.fixture
def overtaken(desk, task, shop, identity, approve):
    """An order that another window's write to the same cart has overtaken."""
    login = {"identity": identity, "mode": "shared", "may": "place_order"}
    mine = order(task.lease(shop.url, **login), on_wait=approve)
    mine.ask()
    with desk.task("Add toner") as other, order(other.lease(shop.url, **login), on_wait=approve):
        pass
    return never_runs(mine, errors.ObjectChanged).action


def test_after_looking_again_the_same_approval_starts(overtaken):
    with overtaken:
        assert overtaken.state == "running"


def test_an_approval_that_a_new_rule_has_voided_holds_up_nothing(desk_server, task, identity, approve, tmp_path):
    lease = task.lease("https://ruled.example", identity=identity, may="any_write")
    (recipe := tmp_path / "ruled.toml").write_text('[[rules]]\npath = "/do"\nkind = "send_message"')

    def write(on_wait):
        details = {"method": "POST", "url": "https://ruled.example/do", "object": "ticket"}
        return lease.action("other_write", **details, on_wait=on_wait, timeout=0)

    def approve_then_add_rule(action):
        approve(action)
        desk_server.run("site", "add", "--tenant", "client", "ruled.example", "--recipe", recipe)

    assert never_runs(write(approve_then_add_rule), errors.DetailsChanged).action.state == "cancelled"
    with write(approve) as again:
        assert (again.kind, again.state) == ("send_message", "running")


def test_asking_anew_after_an_interruption_does_not_queue_behind_the_old_approval(lease, network, approve):
    network.answer("/start", 409, json={"code": "stale_context", "detail": "The task was interrupted."})
    old = never_runs(order(lease, on_wait=approve), errors.StaleContext).action
    with order(lease, on_wait=approve, timeout=0):
        assert old.state == "cancelled"


def test_asking_anew_does_not_queue_behind_the_old_approval(overtaken, approve):
    with order(overtaken.lease, amount="EUR 99.00", on_wait=approve, timeout=0):
        assert overtaken.state == "cancelled"


def test_an_exception_in_the_block_leaves_the_result_unknown(task, lease, shop, approve):
    buyer = shop.signed_in()
    shop.drop_reply()
    with pytest.raises(httpx.TransportError) as raised, order(lease, on_wait=approve) as action:
        buyer.order(reference="PO-1")

    assert "do not resend" in raised.value.__notes__[0]
    assert (action.state, task.unresolved) == ("unknown", [action])
    never_runs(order(lease, object="the same cart", on_wait=approve, timeout=0), errors.StillWaiting)

    task.settle(lambda action: bool(buyer.get("/api/orders?reference=PO-1").json()["orders"]))

    assert (action.state, task.unresolved, len(shop.writes("place_order"))) == ("succeeded", [], 1)


def test_a_look_up_that_cannot_tell_settles_nothing(task, lease, approve):
    with pytest.raises(KeyboardInterrupt), order(lease, on_wait=approve) as action:
        raise KeyboardInterrupt

    task.settle(lambda action: None)
    with pytest.raises(TypeError, match="True, False or None"):
        task.settle(lambda action: [])

    action.refresh()
    assert action.state == "unknown"


def test_the_block_can_say_that_the_site_kept_nothing(desk, lease, approve):
    with order(lease, on_wait=approve) as action:
        action.report("failed")

    assert desk.action(action.id).state == "failed"
