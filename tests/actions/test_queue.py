from sessions_app.actions.policy import register_site
from tests.support.desk import SHOP, ok, refusal


def finish(lease, action, outcome="succeeded"):
    ok(lease.post(f"/actions/{action}/result", outcome=outcome))


def test_writes_to_one_object_go_in_the_order_of_approval(owner, lease):
    second, first, undecided = lease.ask(object="Cart  17"), lease.ask(), lease.ask()
    owner.approve(first)
    owner.approve(second)
    assert ok(lease.get(f"/actions/{second}"))["waits_behind"] == [first]
    assert refusal(lease.start(second)) == (409, "object_busy")
    ok(lease.start(first))
    assert refusal(lease.start(second)) == (409, "object_busy")
    finish(lease, first)
    assert ok(lease.get(f"/actions/{second}"))["ready"]
    ok(lease.start(second))
    assert ok(lease.get(f"/actions/{undecided}"))["state"] == "awaiting_approval"


def test_the_queue_is_per_identity_and_object_across_sites(owner, lease):
    ok(lease.start(owner.approve(lease.ask())))
    ok(lease.start(owner.approve(lease.ask(object="cart 18")), object="cart 18"))
    personal, elsewhere = owner.agent.lease(identity="personal"), owner.agent.lease("https://other.example")
    ok(personal.start(owner.approve(personal.ask())))
    assert refusal(elsewhere.start(owner.approve(elsewhere.ask()))) == (409, "object_busy")


def test_a_rule_queues_writes_that_agents_name_differently(admin, owner):
    rule = 'rules = [{ path = "/o/{id}/*", kind = "change_booking", object = "order {id}" }]'
    register_site(actor=admin.actor, origin=SHOP, recipe_text=rule)
    lease = owner.agent.lease(may=["change_booking"])
    writes = [("/o/17/move", "my delivery"), ("/o/17/stop", "#17"), ("/o/18/stop", "#17")]
    asked = [owner.approve(lease.ask("change_booking", url=SHOP + path, object=name)) for path, name in writes]
    assert [ok(lease.get(f"/actions/{each}"))["waits_behind"] for each in asked] == [[], asked[:1], []]


def test_another_leases_write_is_reported_once(owner):
    one, two = owner.agent.lease(mode="shared"), owner.agent.lease(mode="shared")
    first, second = owner.approve(one.ask()), owner.approve(two.ask())
    assert refusal(two.start(first)) == (404, "not_found")
    ok(one.start(first))
    finish(one, first)
    assert refusal(two.start(second)) == (409, "object_changed")
    ok(two.start(second))


def test_a_write_of_unknown_result_blocks_its_kind_on_the_site(owner, lease, clock):
    lost = owner.approve(lease.ask())
    ok(lease.start(lost))
    clock.advance(seconds=121)
    assert ok(lease.get(f"/actions/{lost}"))["state"] == "unknown"
    renamed = owner.approve(lease.ask(object="the same order"))
    assert refusal(lease.start(renamed, object="the same order")) == (409, "object_busy")
    ok(lease.start(owner.approve(lease.ask("send_message", object="note")), "send_message", object="note"))
    finish(lease, lost, "failed")
    ok(lease.start(renamed, object="the same order"))
