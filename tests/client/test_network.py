"""What the client does when the desk is slow, gone, or answers in part."""

import pytest

from sessiondesk import Desk, errors
from tests.client.conftest import never_runs, order
from tests.support.tools import eventually


@pytest.mark.parametrize("call", ["/whoami", "/actions", "/start"])
def test_without_the_desk_the_write_does_not_run(lease, network, approve, call):
    network.refuse(call, times=2)

    never_runs(order(lease, on_wait=approve), errors.Unreachable)


@pytest.mark.parametrize("reply", [{"text": "<h1>Welcome</h1>"}, {"json": []}, {"content": b"\xff"}])
def test_a_200_from_something_else_is_no_permission(lease, network, approve, reply):
    network.answer("/start", 200, **reply)

    never_runs(order(lease, on_wait=approve), errors.Unreachable)


def test_a_lost_reply_makes_one_approval_and_not_two(desk, lease, network):
    network.lose_reply("/actions")
    action = order(lease)

    action.ask()

    first, second = network.sent("/actions")
    assert first.headers["Idempotency-Key"] == second.headers["Idempotency-Key"]
    assert desk.action(action.id).state == "awaiting_approval"


@pytest.mark.parametrize("mode", ["isolated", "shared"])
def test_a_lost_lease_reply_still_gives_one_session_and_a_working_token(desk, task, lease, approve, network, mode):
    network.lose_reply("/leases")

    with order(lease, on_wait=approve) as undisturbed:
        opened = task.lease("other.example", identity=lease.session.identity, mode=mode)
        assert desk.action(undisturbed.id).state == "running"

    assert [each.id for each in desk.sessions(site="other.example")] == [opened.whoami()["session"]["id"]]
    opened.end()


def test_a_start_whose_reply_is_lost_is_not_repeated_and_frees_the_object(lease, network, approve):
    network.lose_reply("/start")

    lost = never_runs(order(lease, on_wait=approve), errors.Unreachable).action

    assert (len(network.sent("/start")), lost.state) == (1, "failed")
    with order(lease, on_wait=approve, timeout=0):
        pass


def test_a_wait_outlasts_an_outage_that_other_calls_would_not(lease, network, person):
    def approve_during_an_outage(action):
        network.refuse(action.id, times=3)
        person.approve(action.id)

    with order(lease, on_wait=approve_during_an_outage) as action:
        assert (action.state, network.faults) == ("running", [])


def test_a_start_that_never_left_is_tried_again(lease, network, approve):
    network.refuse("/start")

    with order(lease, on_wait=approve) as action:
        assert action.state == "running"


def test_a_result_that_cannot_be_delivered_is_kept_and_not_raised(desk, task, lease, network, approve):
    network.refuse("/result", times=2)
    with order(lease, on_wait=approve) as action:
        pass
    assert desk.action(action.id).state == "running"

    task.finish()

    assert desk.action(action.id).state == "succeeded"


def test_retry_after_is_obeyed_or_handed_to_the_caller(desk, network, monkeypatch):
    pauses = []
    monkeypatch.setattr("sessiondesk.client.drivers.time.sleep", pauses.append)
    for seconds in ("7", "3600"):
        network.answer("/whoami", 429, json={"code": "rate_limited"}, headers={"Retry-After": seconds})

    with pytest.raises(errors.RateLimited) as raised:
        desk.whoami()

    assert (pauses, raised.value.retry_after) == ([7], 3600)


def test_a_desk_that_has_lost_its_database_for_a_moment_is_asked_again(desk, network):
    network.answer("/whoami", 503, json={"code": "unavailable"})

    assert desk.whoami().tenant == "client"


def test_a_refusal_is_not_retried_and_an_unknown_code_survives(desk, network):
    network.answer("/whoami", 409, json={"code": "from_a_newer_desk", "detail": "No."})

    with pytest.raises(errors.Refusal, match="No") as raised:
        desk.whoami()

    assert (raised.value.code, len(network.requests)) == ("from_a_newer_desk", 1)


def test_the_heartbeat_outlasts_an_outage(desk_server, key, network):
    network.refuse("/heartbeat", times=2)

    with Desk(desk_server.url, key, transport=network, retries=0, heartbeat=0.01).task("Think"):
        assert eventually(lambda: len(network.sent("/heartbeat")) > 3)


def test_a_failure_to_finish_does_not_hide_the_blocks_own_error(desk, network, caplog):
    network.refuse("/finish", times=2)

    with pytest.raises(ZeroDivisionError), desk.task("Divide"):
        raise ZeroDivisionError

    assert "could not be finished" in caplog.text
