"""An agent's process is killed around an order. The shop's own record is the judge."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

import pytest

from tests.support.person import WebPerson
from tests.support.shop import ADDRESS
from tests.support.tools import eventually

BUYER = Path(__file__).with_name("buyer.py")
EMAIL = "kills@example.com"


@pytest.fixture(scope="module")
def key(desk_server):
    return desk_server.bootstrap(EMAIL, tenant="kills")


@pytest.fixture(scope="module")
def person(desk_server, key):
    return WebPerson(desk_server.url, EMAIL)


@pytest.fixture
def buyer(desk_server, key, shop, tmp_path):
    """Starts the agent. Its login outlives it, as a browser's profile would."""
    login = shop.signed_in()
    token = re.search(r'name="csrf_token" value="(.+?)"', login.get("/checkout?sku=paper").text)[1]
    env = os.environ | {
        "SESSIONDESK_URL": desk_server.url,
        "SESSIONDESK_KEY": key,
        "SHOP_COOKIES": "; ".join(f"{name}={value}" for name, value in login.cookies.items()),
        "SHOP_FORM": urlencode({"csrf_token": token, "sku": "paper", **ADDRESS}),
    }
    started = []

    def start(die_at=""):
        started.append(subprocess.Popen([sys.executable, BUYER, shop.url, tmp_path, die_at], env=env))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def orders(shop):
    """How many arrived, and how many the shop kept."""
    return len(shop.received("POST /checkout")), len(shop.writes("place_order"))


def kill_after_the_commit(buyer, person, shop):
    release, agent = shop.hold_reply(), buyer()
    action = person.approve()
    eventually(lambda: shop.writes("place_order"))
    agent.kill()
    agent.wait()
    release.set()
    return action


def test_killed_before_sending_it_finds_no_order_and_asks_again(buyer, person, shop):
    agent = buyer("before sending")
    first = person.approve()
    assert (agent.wait(60), orders(shop)) == (-signal.SIGKILL, (0, 0))

    agent = buyer()
    assert person.approve() != first
    assert (agent.wait(60), orders(shop)) == (0, (1, 1))


def test_killed_after_the_shop_has_committed_it_finds_the_order(buyer, person, shop):
    action = kill_after_the_commit(buyer, person, shop)
    assert (buyer().wait(60), orders(shop)) == (0, (1, 1))
    assert "Approved, and done" in person.http.get(f"/approvals/{action}/").text


@pytest.mark.parametrize("point", ["after approval", "after the reply", "after reporting"])
def test_killed_at_these_points_it_ends_with_one_order_and_one_approval(buyer, person, shop, point):
    agent = buyer(point)
    person.approve()
    assert agent.wait(60) == -signal.SIGKILL
    assert (buyer().wait(60), orders(shop)) == (0, (1, 1))


def test_a_reply_that_the_shop_drops_causes_a_look_up_and_no_resend(buyer, person, shop):
    shop.drop_reply()
    agent = buyer()
    person.approve()
    assert agent.wait(60) == 1
    assert (buyer().wait(60), orders(shop)) == (0, (1, 1))


def test_where_the_shop_cannot_tell_the_person_is_asked_and_nothing_is_resent(buyer, person, shop):
    shop.store.lookup = False
    action = kill_after_the_commit(buyer, person, shop)
    agent = buyer()
    eventually(lambda: shop.received("GET /api/orders"))
    assert "Did it happen?" in person.http.get(f"/approvals/{action}/settle/").text
    assert (agent.poll(), person.waiting()) == (None, [])

    person.submit(f"/approvals/{action}/settle/", outcome="succeeded")
    assert (agent.wait(60), orders(shop)) == (0, (1, 1))
