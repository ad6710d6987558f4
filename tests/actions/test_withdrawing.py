from sessions_app.actions.approvals import inbox
from tests.support.desk import ok, refusal


def test_a_withdrawn_action_leaves_the_inbox_and_the_queue(owner, lease):
    first, second, unanswered = owner.approve(lease.ask()), owner.approve(lease.ask()), lease.ask()

    for action in (first, first, unanswered):
        assert ok(lease.post(f"/actions/{action}/withdraw"))["state"] == "cancelled"

    assert not inbox(owner.actor).exists()
    assert refusal(lease.start(first)) == (409, "not_approved")
    assert ok(lease.start(second))["state"] == "running"


def test_a_started_action_cannot_be_withdrawn(owner, lease):
    action = owner.approve(lease.ask())
    ok(lease.start(action))

    assert refusal(owner.agent.post(f"/actions/{action}/withdraw")) == (409, "already_started")


def test_only_its_own_agent_and_lease_withdraw_it(owner, teammate, outsider, lease):
    action = lease.ask()

    for other in (owner.new_agent("Other"), owner.agent.lease(), teammate.agent, outsider.agent):
        assert refusal(other.post(f"/actions/{action}/withdraw")) == (404, "not_found")
    assert inbox(owner.actor).count() == 1


def test_withdrawing_a_request_to_join_drops_the_lease(owner):
    owner.agent.lease(mode="shared")
    joiner = owner.new_agent("Other")
    waiting = joiner.lease(mode="shared")

    ok(joiner.post(f"/actions/{waiting.data['approval']['id']}/withdraw"))

    assert refusal(waiting.get("/whoami")) == (401, "session_ended")
