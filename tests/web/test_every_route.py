"""Walks the URL map as another member and as another tenant's admin. A new route is walked with no change here,
unless it takes a new kind of id or body, and then this test fails until it is given one."""

import itertools
import json
from copy import deepcopy
from functools import partial
from uuid import uuid4

import pytest
from django.test import Client

from sessions_app.sessions.models import Session
from tests.support.desk import Api, join, ok
from tests.support.routes import BODY, MARK, ROUTES, paths, undone
from tests.support.web import Tab

# These answer 404 for a session that is not hosted. The browser host's tests try them as other people.
ONLY_HOSTED = ("/screen/", "/watch/", "/websockets/")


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
    # The gate refuses keys that it does not know.
    body = {key: BODY[key] for key in ("kind", "url")} if path.endswith("/start") else BODY
    return Client().generic(method, path, json.dumps(body), "application/json", headers=headers)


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


@pytest.mark.parametrize("role", ["admin", "auditor"])
def test_no_page_export_or_reply_holds_a_key_token_or_cookie(world, settings, role):
    caller = Caller(world.person, world.agent, world.lease)
    tabs = [caller.tab, caller.reader, Tab(join("colleague@example.com", role=role))]
    secrets = [each.token for each in caller.credentials]
    secrets += [tab.client.cookies[settings.SESSION_COOKIE_NAME].value for tab in tabs]
    ids = world.ids | {"session_id": world.rows[Session]}  # The ended one too, for its receipt.
    for route in ROUTES:
        ways = caller.ways(route) if role == "admin" else [partial(visit, tabs[-1], "get")]
        for send, path in itertools.product(ways, paths(route, ids)):
            with undone():
                reply = send(path)
                shown = reply.getvalue().decode() + str(reply.headers)
            assert not [secret for secret in secrets if secret[-24:] in shown], path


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
