"""The client against a real `sessiondesk serve`, with a person who answers through its pages."""

import os
import secrets
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from sessiondesk import Desk
from tests.support.person import WebPerson

EMAIL = "client@example.com"


@pytest.fixture(scope="package")
def key(desk_server):
    return desk_server.bootstrap(EMAIL, tenant="client")


@pytest.fixture(scope="package")
def person(desk_server, key):
    return WebPerson(desk_server.url, EMAIL)


@pytest.fixture(scope="package")
def env(desk_server, key):
    return {"PATH": os.environ["PATH"], "SESSIONDESK_URL": desk_server.url, "SESSIONDESK_KEY": key}


@pytest.fixture
def identity():
    """Queues and shared logins belong to an identity, so a new one keeps tests apart."""
    return f"work-{secrets.token_hex(4)}"


@pytest.fixture
def network():
    return Network()


@pytest.fixture
def desk(desk_server, key, network):
    with Desk(desk_server.url, key, transport=network, retries=1) as desk:
        yield desk


@pytest.fixture
def task(desk):
    with desk.task("Reorder printer paper") as task:
        yield task


@pytest.fixture
def lease(task, shop, identity):
    return task.lease(shop.url, identity=identity, may=["place_order"])


@pytest.fixture
def approve(person):
    return lambda action: person.approve(action.id)


@pytest.fixture
def background():
    with ThreadPoolExecutor() as pool:
        yield pool.submit


class Network(httpx.HTTPTransport):
    """The real transport. It remembers what it carried, and can lose a request or a reply."""

    def __init__(self):
        super().__init__()
        self.requests, self.faults = [], []

    def sent(self, ending):
        return [request for request in self.requests if request.url.path.endswith(ending)]

    def lose_reply(self, ending, times=1):
        def lose(request):
            super(Network, self).handle_request(request).read()
            raise httpx.ReadError("connection reset")

        self.faults += [(ending, lose)] * times

    def refuse(self, ending, times=1):
        def refuse(request):
            raise httpx.ConnectError("connection refused")

        self.faults += [(ending, refuse)] * times

    def answer(self, ending, status, times=1, **reply):
        """As a proxy in front of the desk might."""
        self.faults += [(ending, lambda request: httpx.Response(status, **reply))] * times

    def handle_request(self, request):
        self.requests.append(request)
        for fault in self.faults:
            if request.url.path.endswith(fault[0]):
                self.faults.remove(fault)
                return fault[1](request)
        return super().handle_request(request)


def order(lease, **changes):
    details = {"url": f"{lease.session.site}/checkout", "object": "cart 17", "amount": "EUR 42.00"}
    return lease.action("place_order", **details | changes)


def never_runs(action, error):
    """Entering the action raises, and its block is skipped."""
    with pytest.raises(error) as raised, action:
        pytest.fail("The block ran.")
    return raised.value
