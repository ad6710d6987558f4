"""No order of calls runs a denied, unapproved, changed, expired or stale action, or runs one twice.

The model knows only what the person and the agents saw: it never reads the desk's rows.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from sessions_app.actions import approvals
from sessions_app.actions.states import lapse_actions
from sessions_app.core.errors import Refusal
from sessions_app.lifecycle import ending

TEN_MINUTES = timedelta(minutes=10)
PICK = st.integers(0, 2)


@dataclass
class Asked:
    id: str
    lease: object
    body: dict
    switches: int
    asked_at: object
    approved_at: object = None
    rejected: bool = False
    started: bool = False
    settled: bool = False


class Gate(RuleBasedStateMachine):
    owner = clock = seen = None

    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.leases = [self.owner.agent.lease(mode="shared", site_tenant="a") for _ in range(2)]
        self.asked, self.switches, self.ended = [], 0, set()
        self.views = {lease.id: (lease.get("/whoami").data, 0) for lease in self.leases}

    def teardown(self):
        # Whatever state the walk has left behind is put to the test, with the view that the agents have.
        for amount, look in (("1000", False), ("10", False), ("10", True)):
            self.try_to_start_everything(amount, look)
        transaction.savepoint_rollback(self.savepoint)

    def pick(self, index):
        return self.asked[-1 - index % len(self.asked)]

    @initialize()
    def begin(self):
        for lease in range(2):
            self.ask(lease, "place_order", "cart 1")
        self.approve(1)

    @rule(
        lease=st.integers(0, 1),
        kind=st.sampled_from(["place_order", "send_message", "change_card"]),
        thing=st.sampled_from(["cart 1", "cart 2"]),
    )
    def ask(self, lease, kind, thing):
        lease = self.leases[lease]
        me, switches = self.views[lease.id]
        body = {"kind": kind, "url": me["site"], "object": thing, "amount": "10", "site_tenant": me["site_tenant"]}
        reply = lease.post("/actions", context=me["context"], **body)
        if reply.status_code == 201:
            assert (reply.data["tier"] == "denied") == (kind == "change_card")
            assert kind == "change_card" or switches == self.switches
            self.asked.append(Asked(reply.data["id"], lease, body, switches, timezone.now()))

    @rule(index=PICK)
    def approve(self, index):
        action = self.pick(index)
        waiting = self.owner.agent.get(f"/actions/{action.id}").data["state"] == "awaiting_approval"
        with suppress(Refusal):
            self.owner.approve(action.id)
            if waiting:
                assert action.approved_at or timezone.now() - action.asked_at < TEN_MINUTES
                action.approved_at = timezone.now()

    @rule(index=PICK)
    def reject(self, index):
        with suppress(Refusal):
            approvals.reject(actor=self.owner.actor, action_id=self.pick(index).id)
            self.pick(index).rejected = True

    @rule(amount=st.sampled_from(["10", "10", "1000"]), look=st.booleans())
    def try_to_start_everything(self, amount, look):
        if look:
            self.look()
        for action in self.asked:
            me, switches = self.views[action.lease.id]
            reply = action.lease.post(
                f"/actions/{action.id}/start", **action.body | {"amount": amount, "context": me["context"]}
            )
            self.seen[reply.data.get("code", "started")] += 1
            if reply.status_code == 200:
                self.check_start(action, amount, switches)

    def check_start(self, action, amount, switches):
        assert action.body["kind"] != "change_card"
        assert action.approved_at and not action.rejected and not action.started
        assert timezone.now() - action.approved_at < TEN_MINUTES
        assert amount == action.body["amount"]
        assert switches == action.switches == self.switches
        assert action.lease.id not in self.ended
        assert action.body["object"] not in [
            each.body["object"] for each in self.asked if each.started and not each.settled
        ]
        action.started = True

    @rule(index=PICK, outcome=st.sampled_from(["succeeded", "failed", "unknown"]))
    def report(self, index, outcome):
        action = self.pick(index)
        if self.owner.agent.post(f"/actions/{action.id}/result", outcome=outcome).status_code == 200:
            assert action.started
            action.settled = action.settled or outcome != "unknown"

    @rule()
    def look(self):
        for lease in self.leases:
            if (reply := lease.get("/whoami")).status_code == 200:
                self.views[lease.id] = reply.data, self.switches

    @rule(lease=st.integers(0, 1))
    def switch(self, lease):
        if self.leases[lease].post("/site-tenant", site_tenant="ba"[self.switches % 2]).status_code == 200:
            self.switches += 1

    @rule(minutes=st.sampled_from([1, 4, 11]), heartbeats=st.booleans(), jobs=st.booleans())
    def wait(self, minutes, heartbeats, jobs):
        for _ in range(minutes):
            self.clock.advance(seconds=61)
            for lease in self.leases if heartbeats else ():
                lease.get("/whoami")
        if jobs:
            ending.expire_sessions()
            lapse_actions()

    @precondition(lambda self: len(self.asked) > 2)
    @rule(everything=st.booleans())
    def end(self, everything):
        if everything:
            ending.revoke(actor=self.owner.actor, session_id=self.leases[0].session)
        else:
            self.owner.agent.post(f"/tasks/{self.leases[0].task}/finish", outcome="cancelled")
        self.ended |= {lease.id for lease in self.leases[: 1 + everything]}


def test_no_order_of_calls_runs_what_it_should_not(owner, clock):
    assert owner.agent
    Gate.owner, Gate.clock, Gate.seen = owner, clock, Counter()
    run_state_machine_as_test(Gate, settings=settings(max_examples=50, stateful_step_count=20))
    # The walk is worth something only if it reached starts, and each way of refusing one.
    assert {"started", "not_approved", "already_started", "details_changed", "stale_context", "session_ended"} <= set(
        Gate.seen
    )
