from sessions_app.actions import approvals
from sessions_app.audit.models import AuditEvent
from sessions_app.lifecycle import access, ending
from sessions_app.tenants import agents
from tests.support.desk import SHOP, ok, refusal


def test_tasks_of_one_identity_share_a_login(owner):
    first, second = owner.agent.lease(mode="shared"), owner.agent.lease("Shop.Example", mode="shared", identity=" WORK")
    assert first.session == second.session
    assert owner.agent.lease(mode="shared", identity="personal").session != first.session
    assert owner.agent.lease().session != first.session


def test_a_tasks_end_only_drops_its_lease(owner):
    first, second = owner.agent.lease(mode="shared"), owner.agent.lease(mode="shared")
    waiting = first.ask()
    assert refusal(owner.agent.post(f"/sessions/{first.session}/revoke")) == (409, "session_shared")
    ok(owner.agent.post(f"/tasks/{first.task}/finish", outcome="failed"))
    assert refusal(first.get("/whoami")) == (401, "session_ended")
    assert ok(owner.agent.get(f"/actions/{waiting}"))["state"] == "cancelled"
    assert [task["id"] for task in ok(owner.agent.get(f"/sessions/{second.session}"))["tasks"]] == [second.task]


def test_the_person_ends_it_for_every_holder(owner):
    holders = [owner.agent.lease(mode="shared") for _ in range(2)]
    ending.revoke(actor=owner.actor, session_id=holders[0].session)
    assert [each.get("/whoami").data["reason"] for each in holders] == ["revoked", "revoked"]


def test_an_expired_shared_login_is_not_joined(owner, clock):
    first = owner.agent.lease(mode="shared", ttl_seconds=5)
    clock.advance(seconds=6)
    assert owner.agent.lease(mode="shared").session != first.session


def test_another_agent_joins_only_after_approval(owner):
    opened, other = owner.agent.lease(mode="shared"), owner.new_agent("Other")
    joining = other.lease(mode="shared")
    assert refusal(joining.get("/whoami")) == (403, "join_pending")
    assert refusal(other.get(f"/sessions/{opened.session}")) == (404, "not_found")
    owner.approve(joining.data["approval"]["id"])
    assert ok(joining.get("/whoami"))["session"]["id"] == opened.session
    assert [task["id"] for task in ok(other.get(f"/sessions/{opened.session}"))["tasks"]] == [joining.task]


def test_a_rejected_join_ends_the_lease_and_not_the_session(owner):
    opened, joining = owner.agent.lease(mode="shared"), owner.new_agent("Other").lease(mode="shared")
    approvals.reject(actor=owner.actor, action_id=joining.data["approval"]["id"])
    assert refusal(joining.get("/whoami")) == (401, "session_ended")
    ok(opened.get("/whoami"))


def test_a_service_agent_acts_only_for_members_who_accepted_it(owner, teammate, admin):
    service = admin.new_agent("Travel desk", "service")
    assert refusal(service.post("/tasks", title="Book", person="owner@example.com")) == (403, "forbidden")
    agents.accept_service_agent(actor=owner.actor, agent_id=service.id)
    lease = service.lease(task=service.task(person=" Owner@Example.com"))
    assert ok(lease.get("/whoami"))["user"] == "owner@example.com"
    assert len(ok(service.get("/sessions"))["items"]) == len(ok(owner.script.get("/sessions"))["items"]) == 1
    assert refusal(teammate.agent.post("/tasks", title="Book", person="owner@example.com")) == (403, "forbidden")

    access.decline_service_agent(actor=owner.actor, agent_id=service.id)
    assert refusal(lease.get("/whoami")) == (401, "session_ended")
    assert refusal(service.post("/tasks", title="Book", person="owner@example.com")) == (403, "forbidden")


def test_an_agent_that_is_cut_off_can_no_longer_be_let_into_a_shared_login(owner, admin):
    opened, service = owner.agent.lease(mode="shared"), admin.new_agent("Travel desk", "service")
    agents.accept_service_agent(actor=owner.actor, agent_id=service.id)
    joining = service.lease(task=service.task(person="owner@example.com"), mode="shared")

    access.decline_service_agent(actor=owner.actor, agent_id=service.id)
    assert not approvals.inbox(owner.actor)
    assert ok(service.get(f"/actions/{joining.data['approval']['id']}"))["state"] == "cancelled"
    assert refusal(joining.get("/whoami")) == (401, "session_ended")
    assert AuditEvent.unscoped.get(event="task.stopped", subject_id=joining.task).actor == "owner@example.com"
    ok(opened.get("/whoami"))


def test_a_paused_agent_can_look_but_not_act(owner, lease):
    approved = owner.approve(lease.ask())
    agents.set_paused(actor=owner.actor, agent_id=owner.agent.id, paused=True)
    assert ok(lease.get("/whoami"))["paused"]
    assert refusal(lease.post("/actions", kind="view_page", url=SHOP)) == (403, "agent_paused")
    assert refusal(lease.start(approved)) == (403, "agent_paused")
    assert refusal(owner.agent.post("/tasks", title="More")) == (403, "agent_paused")
    agents.set_paused(actor=owner.actor, agent_id=owner.agent.id, paused=False)
    ok(lease.start(approved))
