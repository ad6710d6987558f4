import pytest

from sessiondesk import errors
from tests.client.conftest import order


def test_a_resumed_task_has_its_checkpoint_and_settles_what_left_without_a_result(desk, task, lease, approve):
    assert task.checkpoint(done=["compare"], password="hunter2") == ["password"]
    (sent := order(lease, on_wait=approve)).start()

    with desk.resume(task.id, look_up=lambda action: action.id == sent.id) as resumed:
        assert resumed.last_checkpoint == {"done": ["compare"]}
        assert (resumed.trace_id, resumed.unresolved) == (task.trace_id, [])
        assert resumed.leases[0].whoami()["lease"] == lease.id
        with pytest.raises(errors.Unauthenticated):
            lease.whoami()

    assert desk.action(sent.id).state == "succeeded"


@pytest.fixture
def approved(lease, person):
    (action := order(lease)).ask()
    return person.approve(action.id)


def test_an_approval_from_before_the_crash_is_used_and_not_asked_for_again(desk, task, approved):
    with desk.resume(task.id) as resumed, order(resumed.leases[0], on_wait=pytest.fail) as action:
        assert action.id == approved


def test_it_does_not_cover_another_amount_or_hold_that_up(desk, task, approved, approve):
    with desk.resume(task.id) as resumed, order(resumed.leases[0], amount="EUR 99.00", on_wait=approve, timeout=0):
        assert desk.action(approved).state == "cancelled"
