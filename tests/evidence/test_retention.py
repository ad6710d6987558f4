import pytest
from django.db import connection

from sessions_app.actions.models import Action
from sessions_app.actions.states import lapse_actions
from sessions_app.audit.models import AuditEvent
from sessions_app.core import batches
from sessions_app.evidence.models import RawRecord, Step, Window
from sessions_app.lifecycle.ending import expire_sessions
from sessions_app.lifecycle.retention import forget_evidence, forget_history
from sessions_app.recovery.models import Checkpoint
from sessions_app.sessions.models import Session, Task
from sessions_app.tenants.models import Tenant
from tests.support.desk import ok


def work(person, *, steps=1, outcome="succeeded", **login):
    lease = person.agent.lease(**login)
    ok(lease.post("/steps", steps=[{"window": "main", "kind": "click", "body": "a=1"}] * steps))
    ok(person.agent.post(f"/tasks/{lease.task}/checkpoint", page="/"))
    action = person.approve(lease.ask())
    ok(lease.start(action))
    ok(lease.post(f"/actions/{action}/result", outcome=outcome))
    ok(person.agent.post(f"/tasks/{lease.task}/finish", outcome="succeeded"))
    return lease


@pytest.fixture
def after(clock):
    def remaining(**time):
        clock.advance(**time)
        for job in (expire_sessions, lapse_actions, forget_evidence, forget_history):
            job()
        connection.check_constraints()
        models = (Checkpoint, RawRecord, Step, Window, Action, Session, Task, AuditEvent)
        return {model.__name__ for model in models if model._default_manager.exists()}

    return remaining


def test_each_kind_of_row_goes_at_its_own_time(owner, after):
    Tenant.objects.update(raw_channel=True)
    work(owner)
    history = {"Session", "Task", "AuditEvent"}
    assert after(days=6) == {"RawRecord", "Step", "Window", "Action", *history}
    assert after(days=2) == after(days=81) == {"Step", "Window", "Action", *history}
    assert after(days=2) == after(days=638) == history
    assert after(days=2) == set()


def test_an_unresolved_action_is_never_dropped_and_keeps_what_explains_it(owner, after):
    work(owner, outcome="unknown")
    assert after(days=1000) == {"Checkpoint", "Action", "Session", "Task", "AuditEvent"}
    assert AuditEvent.unscoped.filter(event="action.approved").exists()


def test_a_task_outlives_its_time_while_a_task_that_shared_its_login_is_unresolved(owner, after):
    work(owner, mode="shared")
    work(owner, mode="shared", outcome="unknown")
    after(days=1)
    after(days=1000)
    assert Task.unscoped.count() == 2
    assert Action.unscoped.get().lease.session


def test_each_tenant_has_its_own_retention(owner, outsider, after):
    Tenant.objects.filter(slug="globex").update(retention_days=1)
    work(owner), work(outsider)
    after(days=2)
    assert {Step.unscoped.get().tenant, Action.unscoped.get().tenant} == {owner.tenant}


def test_one_run_does_a_bounded_amount_in_short_transactions(owner, after, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 2)
    work(owner, steps=450)
    after(days=91)
    assert Step.unscoped.count() == 50
    assert "Step" not in after(seconds=1)
