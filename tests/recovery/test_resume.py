import pytest

from sessions_app.actions.models import Action
from sessions_app.actions.states import lapse_actions
from sessions_app.audit.models import AuditEvent
from sessions_app.core.errors import Forbidden
from sessions_app.lifecycle.tasks import abandon_tasks, stop_task
from sessions_app.recovery.models import Checkpoint
from sessions_app.tenants.models import Tenant
from tests.support.desk import LeaseApi, ok, refusal


def resume(owner, lease):
    return ok(owner.agent.post(f"/tasks/{lease.task}/resume"))


def renewed(back):
    return LeaseApi(back["leases"][0], back["task"]["id"])


def state_of(owner, action):
    return ok(owner.agent.get(f"/actions/{action}"))["state"]


def started(owner, lease, **details):
    action = owner.approve(lease.ask(**details))
    ok(lease.start(action, **details))
    return action


def test_resume_gives_back_the_last_checkpoint_which_is_kept_encrypted(owner, lease):
    assert resume(owner, lease)["checkpoint"] is None
    state = {"page": "/cart", "done": ["compared"], "records": {"order": "PO-1717"}, "invoice": None, "copy": 1}
    for body in ({"page": "/"}, state):
        ok(owner.agent.post(f"/tasks/{lease.task}/checkpoint", **body))
    assert resume(owner, lease)["checkpoint"] == state
    assert "PO-1717" not in Checkpoint.objects.get().sealed


def test_a_checkpoint_keeps_no_credentials_and_says_so(owner, lease):
    state = {"login": {"Password": "x", "cookies": [{}]}, "mine": [lease.token], "next_page_token": "p2"}
    saved = ok(owner.agent.post(f"/tasks/{lease.task}/checkpoint", **state))
    assert saved["dropped"] == ["login.Password", "login.cookies", "mine[0]"]
    assert resume(owner, lease)["checkpoint"] == {"login": {}, "mine": [None], "next_page_token": "p2"}


@pytest.mark.parametrize(
    ("body", "status"),
    [(b'{"a": "%s"}' % (b"x" * 300_000), 413), (b'{"a":' * 500 + b"1" + b"}" * 500, 422), (b"[1]", 422)],
    ids=["large", "deep", "list"],
)
def test_a_bad_checkpoint_leaves_the_last_one(owner, lease, body, status):
    ok(owner.agent.post(f"/tasks/{lease.task}/checkpoint", page="/cart"))
    assert owner.agent.request("POST", f"/tasks/{lease.task}/checkpoint", body).status_code == status
    assert resume(owner, lease)["checkpoint"] == {"page": "/cart"}


def test_resume_shuts_the_old_process_out_and_needs_a_new_look(owner, lease):
    stale = lease.body()
    new = renewed(resume(owner, lease))
    assert refusal(lease.get("/whoami")) == (401, "unauthenticated")
    assert refusal(new.post("/actions", **stale)) == (409, "stale_context")
    assert new.ask()


def test_resume_gives_back_the_site_tenant_that_the_task_named_and_not_the_current_one(owner):
    mine, other = (owner.agent.lease(mode="shared", site_tenant="a-company") for _ in range(2))
    ok(other.post("/site-tenant", site_tenant="b-company"))
    assert [resume(owner, each)["leases"][0]["site_tenant"] for each in (mine, other)] == ["a-company", "b-company"]


@pytest.mark.parametrize(
    ("minutes", "terms", "state"),
    [(4, "whoami", "approved"), (6, "confirm", "awaiting_approval"), (31, "sign_in", "awaiting_approval")],
)
def test_a_longer_silence_costs_more(clock, owner, minutes, terms, state):
    Tenant.objects.update(idle_minutes=120, approval_minutes=120)
    lease = owner.agent.lease()
    action = owner.approve(lease.ask())
    clock.advance(minutes=minutes)

    back = resume(owner, lease)
    assert (back["terms"], back["reauthenticate"]) == (terms, terms == "sign_in")
    assert [(each["id"], each["state"]) for each in back["waiting"]] == [(action, state)]
    assert ok(renewed(back).post("/actions", kind="view_page", url="shop.example"))["state"] == "allowed"


def test_after_a_long_silence_the_person_signs_in_before_approving(clock, owner, lease):
    clock.advance(minutes=31)
    ok(owner.agent.post(f"/tasks/{lease.task}/heartbeat"))
    back = resume(owner, lease)
    assert (back["reauthenticate"], back["leases"]) == (True, [])

    action = owner.agent.lease(task=lease.task).ask()
    with pytest.raises(Forbidden):
        owner.approve(action)
    owner.signed_in_at = Action.unscoped.get().created_at
    owner.approve(action)
    assert resume(owner, lease)["reauthenticate"] is False


def test_asking_again_after_a_crash_takes_up_the_approval_once(owner, lease):
    action = owner.approve(lease.ask(amount="10"))
    new = renewed(resume(owner, lease))
    assert new.ask(amount="10") == action
    assert new.ask(amount="10") != action
    ok(new.start(action, amount="10"))


def test_asking_for_other_details_after_a_crash_frees_the_queue(owner, lease):
    old = owner.approve(lease.ask(amount="10"))
    new = renewed(resume(owner, lease))
    action = new.ask(amount="1000")
    assert (state_of(owner, old), state_of(owner, action)) == ("cancelled", "awaiting_approval")
    ok(new.start(owner.approve(action), amount="1000"))


def test_a_write_without_a_result_is_never_sent_again_even_under_another_name(owner, lease):
    action = started(owner, lease)
    back = resume(owner, lease)
    assert [(each["id"], each["state"]) for each in back["unresolved"]] == [(action, "unknown")]

    new = renewed(back)
    assert refusal(new.start(action)) == (409, "already_started")
    again = owner.approve(new.ask(object="the same cart"))
    assert refusal(new.start(again, object="the same cart")) == (409, "object_busy")
    ok(owner.agent.post(f"/actions/{action}/result", outcome="failed"))
    ok(new.start(again, object="the same cart"))


def test_a_task_is_interrupted_after_two_minutes_and_abandoned_after_a_week(clock, owner, lease):
    def seen():
        abandon_tasks()
        lapse_actions()
        task = ok(owner.agent.get(f"/tasks/{lease.task}"))
        return task["state"], task["interrupted"], Action.unscoped.get().state

    action = started(owner, lease)
    assert seen() == ("running", False, "running")
    clock.advance(minutes=3)
    assert seen() == ("running", True, "unknown")
    clock.advance(days=7)
    assert seen() == seen() == ("abandoned", False, "needs_checking")
    assert AuditEvent.unscoped.filter(event="task.abandoned").count() == 1
    assert [each["id"] for each in resume(owner, lease)["unresolved"]] == [action]


def test_a_stopped_task_resumes_to_no_lease_but_can_still_report(owner, lease):
    action = started(owner, lease)
    stop_task(actor=owner.actor, task_id=lease.task)
    back = resume(owner, lease)
    assert (back["task"]["state"], back["leases"]) == ("stopped", [])
    assert refusal(owner.agent.post(f"/tasks/{lease.task}/checkpoint", page="/")) == (409, "task_finished")
    assert ok(owner.agent.post(f"/actions/{action}/result", outcome="succeeded"))["state"] == "succeeded"


def test_a_lease_that_waits_to_join_still_waits_after_resume(owner):
    owner.agent.lease(mode="shared")
    other = owner.new_agent("Other")
    lease = other.lease(mode="shared")
    [again] = ok(other.post(f"/tasks/{lease.task}/resume"))["leases"]
    assert again["approval"]["id"] == lease.data["approval"]["id"]
    assert refusal(LeaseApi(again, lease.task).get("/whoami")) == (403, "join_pending")


@pytest.mark.parametrize("call", ["resume", "checkpoint"])
def test_only_the_tasks_own_agent_resumes_it(owner, teammate, outsider, lease, call):
    for agent in (owner.new_agent("Other"), teammate.agent, outsider.agent):
        assert agent.post(f"/tasks/{lease.task}/{call}").status_code == 404
    ok(lease.get("/whoami"))
