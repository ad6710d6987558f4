from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from dashboard.api import limits
from tests.support.desk import SHOP, Api, ok, refusal


@pytest.fixture
def minute(settings, monkeypatch):
    """Low limits, on a clock that stands 15 seconds into a minute."""
    settings.WRITES_PER_MINUTE = settings.BAD_KEYS_PER_MINUTE = 5
    monkeypatch.setattr(limits._strangers, "_counts", {})
    with time_machine.travel(timezone.now().replace(second=15), tick=False) as traveller:
        yield traveller


def read(lease):
    return lease.post("/actions", kind="view_page", url=SHOP)


def test_a_runaway_token_is_told_when_to_come_back(minute, owner, lease):
    assert [read(lease).status_code for _ in range(5)] == [201] * 5
    reply = read(lease)
    assert (*refusal(reply), reply["Retry-After"]) == (429, "rate_limited", "45")
    ok(read(owner.agent.lease()))
    minute.shift(timedelta(seconds=45))
    ok(read(lease))


def test_a_throttled_key_can_still_look_and_end_things(minute, owner, lease):
    assert [owner.agent.post("/tasks", title="Again").status_code for _ in range(6)][-1] == 429
    for _ in range(10):
        ok(owner.agent.get("/whoami"))
        ok(owner.agent.get("/sessions"))
    ok(owner.agent.post(f"/sessions/{lease.session}/revoke"))
    ok(owner.agent.post(f"/tasks/{lease.task}/finish", outcome="cancelled"))
    assert {refusal(lease.get("/whoami")) for _ in range(10)} == {(401, "session_ended")}


def test_unknown_keys_are_throttled_and_a_valid_one_from_that_address_is_not(minute, lease):
    replies = [Api(f"sd_sandbox_agent_{number}").get("/whoami") for number in range(6)]
    assert [reply.status_code for reply in replies] == [401] * 5 + [429]
    ok(lease.get("/whoami"))


def test_a_flood_of_sign_ins_gets_retry_after(db, client, settings):
    settings.ACCOUNT_RATE_LIMITS = {"login": "2/m/ip"}
    replies = [client.post("/accounts/login/", {"login": "nobody@example.com", "password": "x"}) for _ in range(3)]
    assert (replies[-1].status_code, replies[-1]["Retry-After"]) == (429, "60")
