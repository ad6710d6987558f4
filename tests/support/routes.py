"""The URL map, and one of everything to fill its ids with."""

import itertools
import re
from contextlib import contextmanager
from types import SimpleNamespace
from uuid import UUID

import pytest
from django.apps import apps
from django.db import transaction
from django.urls import get_resolver

from sessions_app.actions.policy import register_site
from sessions_app.notifications import webhooks
from sessions_app.tenants import links
from sessions_app.tenants.models import Agent, Tenant
from tests.support.desk import SHOP, join, ok
from tests.support.web import Tab

MARK = "confidential"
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
