from sessions_app.core.replies import KeptReply
from sessions_app.lifecycle.access import revoke_agent
from sessions_app.sessions.models import Session, Task
from tests.support.desk import SHOP, ok, refusal


def post(api, path, **body):
    return api.request("POST", path, body, **{"Idempotency-Key": "k1"})


def test_a_repeat_is_done_once_for_each_caller(owner, teammate):
    assert ok(post(owner.agent, "/tasks", title="x")) == ok(post(owner.agent, "/tasks", title="x"))
    ok(post(teammate.agent, "/tasks", title="x"))
    assert Task.unscoped.count() == 2
    assert refusal(post(owner.agent, "/tasks", title="y")) == (409, "idempotency_mismatch")


def test_a_kept_reply_holds_no_token(owner):
    path = f"/tasks/{owner.agent.task()}/leases"
    first, again = (ok(post(owner.agent, path, site=SHOP, identity="work")) for _ in range(2))
    assert again == first | {"token": None}
    assert first["token"].encode() not in bytes(KeptReply.objects.get().body)
    assert Session.unscoped.count() == 1


def test_a_refusal_is_not_kept(owner):
    assert post(owner.agent, "/tasks", title="").status_code == 422
    ok(post(owner.agent, "/tasks", title="x"))


def test_a_revoked_key_gets_no_replay(owner):
    ok(post(owner.agent, "/tasks", title="x"))
    revoke_agent(actor=owner.actor, agent_id=owner.agent.id)
    assert refusal(post(owner.agent, "/tasks", title="x")) == (401, "unauthenticated")


def test_start_is_never_replayed(owner, lease):
    path = f"/actions/{owner.approve(lease.ask())}/start"
    ok(post(lease, path, **lease.body()))
    assert refusal(post(lease, path, **lease.body())) == (409, "already_started")
