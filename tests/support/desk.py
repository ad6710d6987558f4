"""A desk in this process: people, their agents, and the API as those agents call it."""

import json
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from sessions_app.actions import approvals
from sessions_app.core.actors import Actor, Via
from sessions_app.tenants import people
from sessions_app.tenants.agents import issue_key
from sessions_app.tenants.models import Agent, Membership, Tenant, User
from tests.support.tools import PASSWORD

SHOP = "https://shop.example"


class Api:
    """Calls the API with one key or token. Replies have `.data`."""

    def __init__(self, token):
        self.token = token

    def request(self, method, path, body=None, **headers):
        content = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body)
        headers = {"Authorization": f"Bearer {self.token}", **headers}
        reply = Client().generic(method, f"/api/v1{path}", content, "application/json", headers=headers)
        reply.data = json.loads(reply.content) if reply.content else None
        return reply

    def get(self, path):
        return self.request("GET", path)

    def post(self, path, **body):
        return self.request("POST", path, body)


def ok(reply):
    assert reply.status_code < 300, reply.data
    return reply.data


def refusal(reply):
    return reply.status_code, reply.data.get("code")


class AgentApi(Api):
    def task(self, title="Reorder printer paper", **body):
        return ok(self.post("/tasks", title=title, **body))["id"]

    def lease(self, site=SHOP, *, task=None, identity="work", **body):
        task = task or self.task()
        data = ok(self.post(f"/tasks/{task}/leases", site=site, identity=identity, **{"may": ["any_write"], **body}))
        return LeaseApi(data, task)


class LeaseApi(Api):
    def __init__(self, data, task):
        super().__init__(data["token"])
        self.data, self.id, self.task, self.session = data, data["id"], task, data["session"]["id"]

    def body(self, kind="place_order", **changes):
        """A write as a careful agent would describe it."""
        me = ok(self.get("/whoami"))
        body = {"kind": kind, "url": f"{me['site']}/do", "object": "cart 17", "context": me["context"]}
        return body | {"site_tenant": me["site_tenant"]} | changes

    def ask(self, kind="place_order", **changes):
        return ok(self.post("/actions", **self.body(kind, **changes)))["id"]

    def start(self, action, kind="place_order", **changes):
        return self.post(f"/actions/{action}/start", **self.body(kind, **changes))


@dataclass
class Person:
    user: User
    tenant: Tenant
    membership: Membership
    signed_in_at: object = field(default_factory=timezone.now)

    @property
    def actor(self):
        ids = {"tenant_id": self.tenant.pk, "user_id": self.user.pk}
        return Actor(
            via=Via.WEB, label=self.user.email, role=self.membership.role, signed_in_at=self.signed_in_at, **ids
        )

    @cached_property
    def agent(self):
        return self.new_agent()

    @cached_property
    def script(self):
        return self.new_agent("Script", Agent.Kind.MANAGEMENT)

    def new_agent(self, name="Buyer", kind=Agent.Kind.PERSONAL):
        row, key = issue_key(actor=self.actor, name=name, kind=kind)
        api = AgentApi(key)
        api.id = row.pk
        return api

    def approve(self, action, **options):
        approvals.approve(actor=self.actor, action_id=action, **options)
        return action


def join(email, slug="acme", role="member"):
    tenant = Tenant.objects.filter(slug=slug).first() or people.create_tenant(actor=Actor.desk(), slug=slug)
    user = User.objects.filter(email=email).first() or people.create_account(email=email, password=PASSWORD)
    return Person(user, tenant, people.add_member(actor=Actor.desk(), tenant=tenant, user=user, role=role))


@pytest.fixture
def owner(db):
    return join("owner@example.com")


@pytest.fixture
def teammate(db):
    return join("teammate@example.com")


@pytest.fixture
def admin(db):
    return join("admin@example.com", role="admin")


@pytest.fixture
def auditor(db):
    return join("auditor@example.com", role="auditor")


@pytest.fixture
def outsider(db):
    """An admin, but of another tenant."""
    return join("outsider@example.com", slug="globex", role="admin")


@pytest.fixture
def lease(owner):
    return owner.agent.lease()


class Clock:
    """Moves time on, with no scheduler running."""

    def __init__(self, traveller):
        self.traveller = traveller

    def advance(self, **delta):
        self.traveller.shift(timedelta(**delta))


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now()) as traveller:
        yield Clock(traveller)
