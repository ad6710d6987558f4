import pytest

from sessions_app.lifecycle import ending
from sessions_app.sessions.alerts import acknowledge
from sessions_app.sessions.models import Alert
from sessions_app.sessions.verdicts import follow_up_endings
from tests.support.desk import ok, refusal


@pytest.fixture
def prove(owner, lease):
    return lambda verdict: owner.agent.post(f"/sessions/{lease.session}/proof", verdict=verdict)


@pytest.fixture
def ended(owner, lease):
    ending.revoke(actor=owner.actor, session_id=lease.session)


def open_alerts():
    return list(Alert.unscoped.filter(closed_at=None).values_list("kind", flat=True))


def test_a_live_session_takes_no_proof(prove):
    assert refusal(prove("verified_gone")) == (409, "still_live")


@pytest.mark.parametrize(
    ("verdict", "alerts"),
    [("verified_gone", []), ("unverifiable", []), ("still_valid", ["still_valid"]), ("inconclusive", ["inconclusive"])],
)
def test_each_verdict_and_its_alert(ended, prove, verdict, alerts):
    assert ok(prove(verdict))["verdict"] == verdict
    assert open_alerts() == alerts


def test_the_holder_answers_once(ended, prove):
    ok(prove("still_valid"))
    ok(prove("still_valid"))
    assert refusal(prove("verified_gone")) == (409, "already_answered")


def test_proof_can_follow_the_end_of_the_task(owner, lease, prove):
    ok(owner.agent.post(f"/tasks/{lease.task}/finish", outcome="succeeded"))
    assert ok(prove("verified_gone"))["verdict"] == "verified_gone"


def test_silence_raises_one_alert_after_five_minutes_and_an_answer_closes_it(clock, ended, prove):
    clock.advance(minutes=4)
    follow_up_endings()
    assert open_alerts() == []
    clock.advance(minutes=2)
    follow_up_endings()
    follow_up_endings()
    assert open_alerts() == ["unconfirmed"]
    ok(prove("verified_gone"))
    assert open_alerts() == []


def test_an_alert_can_be_acknowledged(owner, ended, prove):
    ok(prove("still_valid"))
    acknowledge(actor=owner.actor, alert_id=Alert.unscoped.get().pk)
    assert open_alerts() == []
