"""Schemathesis calls every operation: as it made the call up, then with real ids, then with real facts too."""

import re
from collections import deque

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from sessions_app.lifecycle import hosting
from sessions_app.lifecycle.take_overs import take_control
from sessions_app.sessions.hosts import issue_host_key
from sessions_app.tenants.logins.viewers import viewer_with
from tests.accounts.test_logins import cookie_of
from tests.support.desk import SHOP, ok
from tests.support.web import Tab

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
BOOT = "0" * 32

schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())


class Desk:
    """The rows that calls name. The host is only a row: no browser runs, and nothing connects anywhere."""

    def __init__(self, owner, path):
        """Its lease is in the state in which the operation at this path can succeed."""
        host, host_key = issue_host_key("host")
        hosting.arrive(host, boot=BOOT, url="ws://host.invalid", capacity=5)
        lease = owner.agent.lease(hosted="/host/" in path or path.endswith("/sign-in-requests"))
        action, note = owner.approve(lease.ask()), ok(lease.post("/notes", text="A4"))["id"]
        self.facts = lease.body() | {"site": SHOP, "identity": "work", "boot": BOOT}
        self.ids = {"task": lease.task, "session": lease.session, "lease": lease.id, "action": action, "note": note}
        self.keys = deque([lease.token, owner.agent.token, owner.script.token, host_key])
        self.statuses = set()
        if path.endswith("/result"):
            ok(lease.start(action))
        if path.endswith("/proof"):
            ok(owner.agent.post(f"/sessions/{lease.session}/revoke"))
        if path.endswith("/own-writes"):
            take_control(viewer_with(cookie_of(Tab(owner))), lease.session)


@pytest.fixture
def desk(owner, request):
    desk = Desk(owner, request.node.name.rstrip("]"))
    for signal in (request_started, request_finished):  # They would close the connection that holds the rows.
        signal.disconnect(close_old_connections)
    yield desk
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)
    assert min(desk.statuses) < 300, "No call got past the operation's checks, so its success was never checked."


def call(case, key):
    with transaction.atomic():
        reply = case.call(headers={"Authorization": f"Bearer {key}"})
        transaction.set_rollback(True)
    case.validate_response(reply, checks=CHECKS)
    return reply


def call_with_its_key(case, desk):
    """Try each kind of key in turn, beginning with the one that fitted last."""
    for _ in range(len(desk.keys)):
        reply = call(case, desk.keys[0])
        if reply.status_code != 401 and b"wrong_credential" not in reply.content:
            break
        desk.keys.rotate(-1)
    return reply


def with_facts(given, facts):
    return given | {name: facts[name] for name in given.keys() & facts} if isinstance(given, dict) else given


@schema.parametrize()
@settings(max_examples=10)
def test_no_call_gets_a_5xx_or_a_reply_outside_the_document(case, desk):
    desk.statuses.add(call_with_its_key(case, desk).status_code)
    if names := re.findall(r"{(\w+)_id}", case.path):
        case.path_parameters = {f"{name}_id": desk.ids[name] for name in names}
        desk.statuses.add(call_with_its_key(case, desk).status_code)
    real = with_facts(case.body, desk.facts), with_facts(case.query, desk.facts)
    if real != (case.body, case.query):
        case.body, case.query = real
        desk.statuses.add(call_with_its_key(case, desk).status_code)
