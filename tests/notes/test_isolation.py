"""Whatever agents do, in whatever order, each search returns exactly the notes that a simple model allows."""

from typing import NamedTuple

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from sessiondesk.doctor import diagnose
from sessions_app.notes.log import recent_log
from sessions_app.tenants.agents import accept_service_agent
from tests.notes.calls import allow, search, write
from tests.support.desk import join, refusal

SCOPES = ["session", "agent", "tenant"]
index = st.integers(0, 20)
openings = {
    "who": index,
    "identity": st.sampled_from(["work", "home"]),
    "mode": st.sampled_from(["isolated", "shared"]),
}


class Seat(NamedTuple):
    person: object
    agent: object
    identity: str
    lease: object

    def audience(self, scope):
        """Built from what the test chose, and from nothing that the store computes."""
        hat = (self.person.tenant.slug, self.person.user.email, self.identity)
        return scope, hat, {"session": (self.agent.id, self.lease.session), "agent": self.agent.id}.get(scope)


class Notes(RuleBasedStateMachine):
    def __init__(self, pairs, admins):
        super().__init__()
        self.pairs, self.admins = pairs, admins
        self.seats, self.notes, self.widest, self.written = [], {}, {}, 0
        self.start = transaction.savepoint()

    def teardown(self):
        try:
            for admin in self.admins.values():
                assert diagnose(recent_log(admin.actor)).findings == []
        finally:
            transaction.savepoint_rollback(self.start)

    def scopes(self, seat):
        return SCOPES[: SCOPES.index(self.widest.get(seat.agent.id, "session")) + 1]

    @initialize(widest=st.sampled_from(SCOPES[::-1]))
    def begin(self, widest):
        for who in range(len(self.pairs)):
            self.grant(who, widest)
            self.open(who, "work", "shared")
        self.open(0, "work", "isolated")
        self.open(0, "home", "isolated")

    @rule(**openings)
    def open(self, who, identity, mode):
        person, agent = self.pairs[who % len(self.pairs)]
        lease = agent.lease(task=agent.task(person=person.user.email), identity=identity, mode=mode)
        if lease.data["approval"]:
            person.approve(lease.data["approval"]["id"])
        self.seats.append(Seat(person, agent, identity, lease))

    @rule(who=index, scope=st.sampled_from(SCOPES))
    def grant(self, who, scope):
        person, agent = self.pairs[who % len(self.pairs)]
        allow(self.admins[person.tenant.slug], agent, scope)
        self.widest[agent.id] = scope

    @rule(at=index)
    def write_at_every_scope(self, at):
        seat = self.seats[at % len(self.seats)]
        for scope in SCOPES:
            self.written += 1
            text = f"note {self.written}"
            if scope in self.scopes(seat):
                self.notes[write(seat.lease, text, scope=scope)] = (seat.audience(scope), text)
            else:
                assert refusal(seat.lease.post("/notes", text=text, scope=scope)) == (403, "forbidden")

    @rule(at=index, which=index)
    def delete(self, at, which):
        if self.notes:
            seat, note = self.seats[at % len(self.seats)], list(self.notes)[which % len(self.notes)]
            reachable = self.notes[note][0] in map(seat.audience, self.scopes(seat))
            assert seat.lease.request("DELETE", f"/notes/{note}").status_code == (204 if reachable else 404)
            if reachable:
                del self.notes[note]

    @rule(at=index)
    def end_and_open_again(self, at):
        ended = self.seats[at % len(self.seats)]
        ended.person.script.post(f"/sessions/{ended.lease.session}/revoke")
        assert refusal(ended.lease.get("/notes")) == (401, "session_ended")
        self.seats = [seat for seat in self.seats if seat.lease.session != ended.lease.session]
        self.open(self.pairs.index((ended.person, ended.agent)), ended.identity, "shared")

    @invariant()
    def each_sees_its_own_and_no_more(self):
        for seat in self.seats if self.notes else ():
            for scope in self.scopes(seat):
                expected = [text for audience, text in self.notes.values() if audience == seat.audience(scope)]
                assert sorted(search(seat.lease, scope=scope)) == sorted(expected)


def test_no_order_of_calls_shares_a_note_beyond_its_scope(owner, teammate, admin, outsider):
    abroad = join(owner.user.email, slug="globex")
    service = admin.new_agent("Service", "service")
    for person in (owner, teammate):
        accept_service_agent(actor=person.actor, agent_id=service.id)
    for person in (owner, teammate, abroad):
        assert person.script  # Issued now, so that no rollback takes the key away.
    pairs = [(owner, owner.agent), (owner, service), (teammate, service), (abroad, abroad.agent)]
    run_state_machine_as_test(
        lambda: Notes(pairs, {"acme": admin, "globex": outsider}),
        settings=settings(max_examples=20, stateful_step_count=12, derandomize=True, deadline=None),
    )
