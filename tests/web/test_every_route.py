"""Walks the URL map as another member and as another tenant's admin. A new route is walked with no change here,
unless it takes a new kind of id or body, and then this test fails until it is given one."""

import itertools
import json
import re
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from types import SimpleNamespace
from uuid import UUID, uuid4

import pytest
from django.apps import apps
from django.db import transaction
from django.test import Client
from django.urls import get_resolver

from sessions_app.actions.policy import register_site
from sessions_app.notifications import webhooks
from sessions_app.tenants import links
from sessions_app.tenants.models import Agent, Tenant
from tests.support.desk import SHOP, Api, join, ok
from tests.support.web import Tab

MARK = "confidential"
# These answer 404 for a session that is not hosted. The browser host's tests try them as other people.
ONLY_HOSTED = ("/screen/", "/websockets/")
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
# One body that every endpoint and form accepts, so that none refuses it before looking at the id.
BODY = {
    "site": SHOP,
    "identity": "work",
    "title": "x",
    "kind": "place_order",
    "url": SHOP,
    "all": True,
    "outcome": "succeeded",
    "verdict": "verified_gone",
    "decision": "approve",
    "step": "done",
    "role": "admin",
}


def routes(patterns, prefix=""):
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        elif "^" not in str(each.pattern):  # Only allauth's mail links, which the desk does not offer.
            yield f"/{prefix}{each.pattern}"


ROUTES = sorted(set(routes(get_resolver().url_patterns)))


@pytest.fixture
def world(db):
    """One of everything, belonging to an admin of acme, by the name that routes give its id."""
    person = join(f"{MARK}@example.com", role="admin")
    Tenant.objects.update(raw_channel=True)
    agent = person.new_agent(MARK)
    task = agent.task(MARK, instruction=MARK)
    lease = agent.lease(f"{MARK}.example", task=task, identity=MARK, site_tenant=MARK)
    actions = [lease.ask(kind, object=MARK) for kind in ("send_message", "place_order", "change_password")]
    person.approve(actions[0], repeats=2)
    ok(lease.start(actions[0], "send_message", object=MARK))
    ok(lease.post("/steps", steps=[{"window": MARK, "kind": "click", "url": f"https://{MARK}.example/"}]))
    ok(lease.post("/notes", text=MARK))
    ended = agent.lease(f"{MARK}.example", task=task)
    ok(agent.post(f"/sessions/{ended.session}/revoke"))
    ok(agent.post(f"/sessions/{ended.session}/proof", verdict="still_valid"))
    service = person.new_agent("Travel desk", "service")
    register_site(actor=person.actor, origin=f"{MARK}.example")
    links.invite(actor=person.actor, email=f"{MARK}-guest@example.com", role="member")
    hook = webhooks.add_webhook(actor=person.actor, url=f"https://{MARK}.example/hook", events=["session.ended"])
    webhooks.send_test(actor=person.actor, webhook_id=hook.pk)
    Tab(person)

    rows = {
        model: list(model._default_manager.order_by("pk").values_list("pk", flat=True)) for model in stored_models()
    }
    ids = {f"{model._meta.model_name}_id": pks[:1] for model, pks in rows.items()}
    ids |= {"action_id": actions, "agent_id": rows[Agent], "token": ["unknown"]}
    offered = [f"/agents/{service.id}/{act}/" for act in ("accept", "decline")]
    return SimpleNamespace(offered=offered, person=person, agent=agent, lease=lease, rows=rows, ids=ids)


def stored_models():
    return [
        model
        for model in apps.get_app_config("sessions_app").get_models()
        if isinstance(model._meta.pk.get_default(), UUID)
    ]


def paths(route, ids):
    names = PARAMETER.findall(route)
    assert all(ids.get(name) for name in names), f"{route} takes an id of which this test makes no example"
    return [PARAMETER.sub("{}", route).format(*values) for values in itertools.product(*map(ids.get, names))]


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class Caller:
    """Every way in which a person, or something of theirs, can ask for a path."""

    def __init__(self, person, agent, lease):
        self.credentials = [agent, person.script, lease]
        self.tab, self.reader = Tab(person), Tab()
        self.reader.get(ok(agent.post("/read-only-link"))["link"])
        self.reader.get("/")

    def ways(self, route):
        if route.startswith("/api/"):
            return [partial(call, api, method) for api in self.credentials for method in ("GET", "POST", "DELETE")]
        return [partial(visit, self.tab, "get"), partial(visit, self.tab, "post"), partial(visit, self.reader, "get")]


def call(api, method, path):
    headers = {"Authorization": f"Bearer {api.token}"}
    return Client().generic(method, path, json.dumps(BODY), "application/json", headers=headers)


def visit(tab, method, path):
    browser = Client()  # With copies of the cookies, so that the tab outlives a visit that signs it out.
    browser.cookies = deepcopy(tab.client.cookies)
    return getattr(browser, method)(path, {"context": tab.context, **(BODY if method == "post" else {})})


def rows_of(world):
    """Everything stored that the world held when it was made."""
    return [
        list(model._default_manager.filter(pk__in=pks).order_by("pk").values()) for model, pks in world.rows.items()
    ]


@pytest.mark.parametrize("stranger", ["teammate", "outsider"])
def test_no_route_shows_or_changes_what_is_somebody_elses(world, request, stranger):
    person = request.getfixturevalue(stranger)
    caller, before = Caller(person, person.agent, person.agent.lease()), rows_of(world)
    nowhere = {name: [str(uuid4())] for name in world.ids}
    for route in ROUTES:
        with undone():
            for send, path in itertools.product(caller.ways(route), paths(route, world.ids)):
                reply = send(path)
                assert reply.status_code != 500, path
                assert MARK not in reply.getvalue().decode(), path
                # Every member of a tenant is offered its service agents.
                if path != route and not (stranger == "teammate" and path in world.offered):
                    assert reply.status_code in (401, 403, 404, 405), path
                    assert reply.status_code == send(*paths(route, nowhere)).status_code, f"{path} shows that it exists"
            assert rows_of(world) == before, route


def test_the_walk_would_notice(world):
    """The same requests get through for the owner, or for an auditor, so the refusals above are about who asks."""
    auditor = join("auditor@example.com", role="auditor")
    owner, shown = Caller(world.person, world.agent, world.lease), set()
    for route in ROUTES:
        if "_id>" in route and not route.startswith("/api/v1/host/"):
            ways = [*owner.ways(route), partial(visit, Tab(auditor), "get")] if "raw" in route else owner.ways(route)
            with undone():
                replies = (send(path) for send in ways for path in paths(route, world.ids))
                reached = next((each for each in replies if each.status_code not in (401, 403, 404, 405)), None)
                assert reached is not None or route.endswith(ONLY_HOSTED), route
                shown.add(reached is not None and MARK in reached.getvalue().decode())
    assert True in shown


def test_without_signing_in_every_route_is_closed_but_a_few(world):
    nobody, stranger, open_routes = Tab(), Api("none"), set()
    for route in ROUTES:
        send = partial(call, stranger) if route.startswith("/api/") else partial(visit, nobody)
        methods = ("GET", "POST", "DELETE") if route.startswith("/api/") else ("get", "post")
        for method, path in itertools.product(methods, paths(route, world.ids)):
            if send(method, path).status_code == 200:
                open_routes.add(route)
    assert open_routes == {
        "/accounts/login/",
        "/accounts/inactive/",
        "/api/v1/docs",
        "/api/v1/openapi.json",
        "/healthz",
    }
