import pytest

from sessions_app import jobs
from sessions_app.audit.models import AuditEvent
from sessions_app.lifecycle import access, ending
from sessions_app.sessions.models import Alert, Session
from tests.support.desk import SHOP, ok, refusal


def listed(agent, state="live"):
    return [each["id"] for each in ok(agent.get(f"/sessions?state={state}"))["items"]]


def run_jobs():
    for job in jobs.JOBS:
        job.run()


def test_a_session_is_listed_with_its_site_task_identity_and_expiry(owner, lease):
    [session] = ok(owner.agent.get("/sessions"))["items"]
    assert (session["site"], session["identity"], session["state"], session["verdict"]) == (SHOP, "work", "live", None)
    assert session["tasks"] == [{"id": lease.task, "title": "Reorder printer paper"}]
    assert session["expires_at"] == ok(lease.get("/whoami"))["expires_at"]


def test_dead_sessions_leave_the_list_with_no_scheduler(owner, clock):
    revoked, expired, live = owner.agent.lease(), owner.agent.lease(ttl_seconds=59), owner.agent.lease()
    ok(owner.agent.post(f"/sessions/{revoked.session}/revoke"))
    clock.advance(seconds=60)
    assert listed(owner.agent) == [live.session]
    assert listed(owner.agent, "ended") == [expired.session, revoked.session]
    assert refusal(expired.get("/whoami")) == (401, "session_ended")


def test_polling_is_not_activity(owner, lease, clock):
    for _ in range(29):
        clock.advance(minutes=1)
        ok(lease.get("/whoami"))
        ok(owner.agent.post(f"/tasks/{lease.task}/heartbeat"))
    clock.advance(minutes=1)
    assert lease.get("/whoami").data["reason"] == "idle"


def test_actions_extend_a_session_but_not_past_its_lifetime(lease, clock):
    for _ in range(16):
        clock.advance(minutes=29)
        ok(lease.post("/actions", kind="view_page", url=SHOP))
    clock.advance(minutes=17)
    assert lease.get("/whoami").data["reason"] == "lifetime"


def test_expiry_is_written_down_once_at_its_own_time(lease, clock):
    clock.advance(hours=1)
    run_jobs()
    run_jobs()
    session = Session.unscoped.get()
    assert (session.ended_at, session.end_reason) == (session.expires_at, "idle")
    assert AuditEvent.unscoped.filter(event="session.ended").count() == 1


@pytest.mark.parametrize("outcome", ["succeeded", "failed", "cancelled"])
def test_an_isolated_session_ends_with_its_task(owner, lease, outcome):
    ok(owner.agent.post(f"/tasks/{lease.task}/finish", outcome=outcome))
    session = ok(owner.agent.get(f"/sessions/{lease.session}"))
    assert (session["state"], session["verdict"]) == ("ended", "unverifiable")
    assert refusal(owner.agent.post(f"/tasks/{lease.task}/leases", site=SHOP, identity="work")) == (
        409,
        "task_finished",
    )


def test_revoking_twice_is_a_success_and_history_says_who(owner, admin, lease):
    ending.revoke(actor=admin.actor, session_id=lease.session)
    ending.revoke(actor=owner.actor, session_id=lease.session)
    session = ok(owner.agent.get(f"/sessions/{lease.session}"))
    assert (session["ended_by"], session["end_reason"]) == ("admin@example.com", "revoked")


@pytest.mark.parametrize("site", [SHOP, "www.shop.example", "http://shop.example:8080"])
def test_a_task_cannot_reopen_a_site_that_a_person_revoked(owner, lease, site):
    ok(owner.script.post(f"/sessions/{lease.session}/revoke"))
    assert refusal(owner.agent.post(f"/tasks/{lease.task}/leases", site=site, identity="other")) == (403, "site_barred")
    owner.agent.lease("https://other.example", task=lease.task)
    owner.agent.lease(site)


def test_end_all_ends_more_than_a_page(owner, teammate):
    task, kept = owner.agent.task(), teammate.agent.lease()
    for _ in range(120):
        owner.agent.lease(task=task)
    first = ok(owner.script.get("/sessions"))
    second = ok(owner.script.get(f"/sessions?after={first['next']}"))
    assert len({each["id"] for each in first["items"] + second["items"]}) == 100
    assert ok(owner.script.post("/sessions/revoke", all=True)) == {"ended": 120}
    assert listed(owner.agent) == []
    ok(kept.get("/whoami"))


def test_an_auditor_reads_but_ends_nothing(auditor, lease):
    assert listed(auditor.script) == [lease.session]
    assert refusal(auditor.script.post(f"/sessions/{lease.session}/revoke")) == (403, "forbidden")
    assert ok(auditor.script.post("/sessions/revoke", all=True)) == {"ended": 0}


def test_an_admins_agent_has_no_admin_rights(admin, lease):
    assert listed(admin.agent) == []
    assert listed(admin.script) == [lease.session]


@pytest.mark.parametrize("cut", ["remove_member", "disable_account", "revoke_agent"])
def test_taking_access_away_ends_the_sessions_behind_it(owner, admin, teammate, lease, cut):
    kept = teammate.agent.lease()
    target = {"agent_id": owner.agent.id} if cut == "revoke_agent" else {"membership_id": owner.membership.pk}
    getattr(access, cut)(actor=admin.actor, **target)
    assert refusal(lease.get("/whoami")) == (401, "session_ended")
    assert refusal(owner.agent.get("/sessions")) == (401, "unauthenticated")
    assert listed(admin.script) == [kept.session]


def test_use_long_after_the_end_is_recorded_once(owner, lease, clock):
    ending.revoke(actor=owner.actor, session_id=lease.session)
    lease.get("/whoami")
    assert not Alert.unscoped.exists()
    clock.advance(seconds=61)
    lease.get("/whoami")
    lease.get("/whoami")
    assert Alert.unscoped.get().kind == "late_use"
