"""A misspelt key must not leave the gate with fewer facts than the agent meant to give."""

import pytest

from dashboard.api.asks import ActionIn
from sessiondesk.client.records import Facts
from sessions_app.actions.models import Action
from tests.support.desk import ok

MISSPELT = [
    ({"feilds": ["new_password"]}, "feilds"),
    ({"Method": "DELETE"}, "Method"),
    ({"graphql": {"typ": "mutation"}}, "graphql.typ"),
]


@pytest.mark.parametrize("path", ["/classify", "/actions"])
@pytest.mark.parametrize(("extra", "name"), MISSPELT)
def test_an_unknown_key_is_refused_by_name(lease, path, extra, name):
    reply = lease.post(path, **lease.body("view_page"), **extra)
    assert (reply.status_code, reply.data["field"]) == (422, name)
    assert not Action.unscoped.exists()


def test_an_unknown_key_does_not_use_up_the_approval(owner, lease):
    owner.approve(action := lease.ask())
    reply = lease.start(action, feilds=["quantity"])
    assert (reply.status_code, reply.data["field"]) == (422, "feilds")
    assert ok(lease.start(action))["state"] == "running"


def test_the_body_of_an_action_can_be_classified_as_it_is(lease):
    assert ok(lease.post("/classify", **lease.body("place_order", window="w1")))["kind"] == "place_order"


def test_the_client_offers_only_facts_that_the_desk_knows():
    assert set(Facts.__annotations__) <= set(ActionIn.model_fields)
