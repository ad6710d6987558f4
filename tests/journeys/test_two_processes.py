"""Two web processes on one database: races between them, and long polls that one wakes for the other."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.person import WebPerson
from tests.support.server import serving

RACERS = 16
SITE = "https://shop.example"


class Pair:
    def __init__(self, one, two):
        self.one, self.two = one, two
        self.agent = one.api(one.bootstrap())
        self.person = WebPerson(one.url)

    def lease(self, **options):
        task = self.agent.post("/tasks", json={"title": "Race"}).json()["id"]
        body = {"site": SITE, "identity": "work", "may": ["any_write"], **options}
        return self.agent.post(f"/tasks/{task}/leases", json=body).json()

    def ask(self, lease, thing):
        """The action's id, and the body that starts it."""
        with self.one.api(lease["token"]) as api:
            body = {
                "kind": "place_order",
                "url": SITE,
                "object": thing,
                "context": api.get("/whoami").json()["context"],
            }
            return api.post("/actions", json=body).json()["id"], body

    def race(self, calls):
        """Send (token, path, body) calls at one moment, half to each process, and count the answers."""
        line = threading.Barrier(len(calls))

        def racer(index):
            token, path, body = calls[index]
            with (self.one, self.two)[index % 2].api(token) as api:
                api.get("/whoami")
                line.wait()
                return api.post(path, json=body)

        with ThreadPoolExecutor(len(calls)) as pool:
            return list(pool.map(racer, range(len(calls))))

    def while_waiting(self, token, action, happen):
        """The reply to a long poll on the second process. One that was never woken gives the old state."""
        with ThreadPoolExecutor(1) as pool, self.two.api(token) as api:
            poll = pool.submit(api.get, f"/actions/{action}?wait=60")
            with pytest.raises(TimeoutError):
                poll.result(0.3)
            happen()
            return poll.result().json()


def tally(replies):
    return Counter(reply.json().get("code", "ok") for reply in replies)


@pytest.fixture(scope="module", params=["sqlite", pytest.param("postgresql", marks=pytest.mark.service)])
def pair(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else ""
    with serving(folder, database_url=url) as one, serving(folder, database_url=url) as two:
        yield Pair(one, two)


def test_an_approval_starts_exactly_once(pair):
    lease = pair.lease(identity="once")
    for round_ in range(5):
        action, body = pair.ask(lease, f"cart {round_}")
        pair.person.approve(action)
        replies = pair.race([(lease["token"], f"/actions/{action}/start", body)] * RACERS)
        assert tally(replies) == {"ok": 1, "already_started": RACERS - 1}


def test_one_action_runs_on_an_object(pair):
    calls = []
    for _ in range(RACERS):
        lease = pair.lease(identity="queue")
        action, body = pair.ask(lease, "order 7")
        pair.person.approve(action)
        calls.append((lease["token"], f"/actions/{action}/start", body))
    assert tally(pair.race(calls)) == {"ok": 1, "object_busy": RACERS - 1}


def test_racers_for_a_shared_login_get_one_session(pair):
    key = pair.agent.headers["Authorization"].split()[1]
    tasks = [pair.agent.post("/tasks", json={"title": "Race"}).json()["id"] for _ in range(RACERS)]
    body = {"site": "https://new.example", "identity": "new", "mode": "shared"}
    replies = pair.race([(key, f"/tasks/{task}/leases", body) for task in tasks])
    assert len({reply.json()["session"]["id"] for reply in replies}) == 1


def test_a_revoke_in_one_process_holds_at_once_in_the_other(pair):
    lease = pair.lease()
    action, body = pair.ask(lease, "revoked")
    pair.person.approve(action)
    with pair.two.api(lease["token"]) as api:
        assert api.get("/whoami").status_code == 200
        pair.person.end(lease["session"]["id"])
        assert api.post(f"/actions/{action}/start", json=body).json()["code"] == "session_ended"


@pytest.mark.parametrize(("decide", "state"), [("approve", "approved"), ("reject", "rejected")])
def test_a_long_poll_wakes_on_a_decision(pair, decide, state):
    lease = pair.lease()
    action, _ = pair.ask(lease, state)
    assert pair.while_waiting(lease["token"], action, lambda: getattr(pair.person, decide)(action))["state"] == state


def test_a_long_poll_wakes_on_a_revoke(pair):
    lease = pair.lease()
    action, _ = pair.ask(lease, "ended")
    reply = pair.while_waiting(lease["token"], action, lambda: pair.person.end(lease["session"]["id"]))
    assert reply["code"] == "session_ended"


def test_a_long_poll_wakes_on_expiry(pair):
    action, _ = pair.ask(pair.lease(ttl_seconds=3), "expired")
    assert pair.agent.get(f"/actions/{action}?wait=60").json()["state"] == "cancelled"


def test_a_long_poll_wakes_when_its_turn_comes(pair):
    lease = pair.lease()
    (first, body), (second, _) = pair.ask(lease, "turn"), pair.ask(lease, "turn")
    pair.person.approve(first)
    pair.person.approve(second)
    with pair.one.api(lease["token"]) as api:
        api.post(f"/actions/{first}/start", json=body).raise_for_status()
        reply = pair.while_waiting(
            lease["token"], second, lambda: api.post(f"/actions/{first}/result", json={"outcome": "succeeded"})
        )
    assert reply["ready"]


def test_waiters_hold_no_thread(pair):
    lease = pair.lease()
    action, _ = pair.ask(lease, "crowd")
    with ThreadPoolExecutor(40) as pool, pair.two.api(lease["token"]) as api:
        polls = [pool.submit(api.get, f"/actions/{action}?wait=60") for _ in range(40)]
        for _ in range(40):
            assert api.get("/whoami").status_code == 200
        assert not any(poll.done() for poll in polls)
        pair.person.approve(action)
        assert {poll.result().json()["state"] for poll in polls} == {"approved"}
