"""The MCP SDK's own client, talking to `sessiondesk mcp` over standard input and output."""

import re

import pytest
from mcp import StdioServerParameters

from sessiondesk import Desk
from tests.client.conftest import EMAIL
from tests.client.model import connected_to
from tests.support.server import SESSIONDESK


def connected(env, *options):
    return connected_to(StdioServerParameters(command=SESSIONDESK, args=["mcp", *options], env=env))


@pytest.fixture(scope="module")
def model(env):
    with connected(env) as model:
        yield model


def test_a_model_completes_an_order_with_approval(model, shop, identity, person, key):
    buyer = shop.signed_in()
    task, lease = model.open(shop.url, identity, site_tenant="a-company")
    assert model.call("whoami", lease_id=lease)["site_tenant"] == "a-company"
    assert len(model.call("list_sessions", site=shop.url)["sessions"]) == 1

    action = model.order(lease, shop.url)["action_id"]
    assert model.call("wait_for_action", action_id=action, seconds=0)["go"] is False
    person.approve(action)
    for _ in range(2):  # A model that asks again is not told to go again.
        if model.call("wait_for_action", action_id=action, seconds=0)["go"]:
            buyer.order()
    assert model.call("report_result", action_id=action, outcome="succeeded")["state"] == "succeeded"

    assert len(shop.writes("place_order")) == 1
    assert "may still have you signed in" in model.call("end_session", lease_id=lease)["receipt"]
    model.call("finish_task", task_id=task, outcome="succeeded")
    assert key.startswith("sd_sandbox_")  # As lease tokens do.
    assert "sd_sandbox_" not in model.transcript


def test_a_password_change_is_refused_with_a_way_on(model, shop, identity, person):
    _, lease = model.open(shop.url, identity)

    denied = model.order(lease, shop.url, kind="change_password", url=f"{shop.url}/account/password", refused=True)

    assert (denied["code"], denied["go"]) == ("denied", False)
    assert "handover_url" in denied["next"]
    assert denied["handover_url"].endswith(f"/manual/{denied['action_id']}/")
    person.submit(denied["handover_url"], step="done")
    assert model.call("wait_for_action", action_id=denied["action_id"])["manual_flow"] == "done"


def test_a_rejection_brings_its_note(model, shop, identity, person):
    action = model.order(model.open(shop.url, identity)[1], shop.url)["action_id"]
    person.reject(action, note="Too dear")

    assert model.call("wait_for_action", action_id=action, refused=True)["note"] == "Too dear"


def test_the_wrong_tenant_is_named(model, shop, identity):
    _, lease = model.open(shop.url, identity, site_tenant="a-company")
    model.call("switch_site_tenant", lease_id=lease, site_tenant="b-company")

    refusal = model.order(lease, shop.url, site_tenant="a-company", refused=True)

    assert (refusal["code"], refusal["meant"], refusal["current"]) == ("wrong_tenant", "a-company", "b-company")


def test_after_a_restart_a_started_write_is_looked_up_and_not_sent_again(env, model, shop, identity, person):
    with connected(env) as before:
        task, lease = before.open(shop.url, identity)
        before.call("save_checkpoint", task_id=task, state={"compared": 3})
        started, waiting = (before.order(lease, shop.url, object=cart)["action_id"] for cart in ("cart 1", "cart 2"))
        person.approve(started)
        assert before.call("wait_for_action", action_id=started)["go"]

    resumed = model.call("resume_task", task_id=task)

    assert resumed["checkpoint"] == {"compared": 3}
    assert [each["lease_id"] for each in resumed["leases"]] == [lease]
    assert [(each["action_id"], each["go"]) for each in resumed["unresolved"]] == [(started, False)]
    assert model.call("report_result", action_id=started, outcome="succeeded")["state"] == "succeeded"
    person.approve(waiting)
    assert model.call("wait_for_action", action_id=waiting)["go"] is False
    again = model.order(lease, shop.url, object="cart 2")
    assert (again["action_id"], again["go"]) == (waiting, True)


@pytest.mark.browser
@pytest.mark.parametrize("options", [[], ["--show-cdp-url"]])
def test_a_hosted_browsers_address_is_shown_only_on_request(hosted_desk, shop, options):
    with connected({"SESSIONDESK_URL": hosted_desk.server.url, "SESSIONDESK_KEY": hosted_desk.key}, *options) as model:
        task, lease = model.open(shop.url, "work", hosted=True)
        assert model.call("end_session", lease_id=lease)["session"]["verdict"] == "unverifiable"
        model.call("finish_task", task_id=task, outcome="cancelled")

    assert ("/cdp/" in model.transcript) is bool(options)


def test_joining_another_agents_login_waits_for_the_person(model, desk_server, shop, identity, person):
    with Desk(desk_server.url, desk_server.bootstrap(EMAIL, tenant="client")).task("Open it") as opener:
        opener.lease(shop.url, identity=identity, mode="shared")
        task = model.call("start_task", title="Join it")["task_id"]
        joining = model.call("open_session", task_id=task, site=shop.url, identity=identity, mode="shared")
        assert model.call("whoami", lease_id=joining["lease_id"], refused=True)["code"] == "join_pending"

        person.approve(joining["action_id"])

        assert "yours to use" in model.call("wait_for_action", action_id=joining["action_id"])["next"]
        assert model.call("whoami", lease_id=joining["lease_id"])["identity"] == identity


def test_notes_stay_in_their_session(model, shop, identity):
    (_, mine), (_, other) = model.open(shop.url, identity), model.open(shop.url, identity)
    note = model.call("write_note", lease_id=mine, text="Paper costs 42")["note_id"]

    assert [each["id"] for each in model.call("search_notes", lease_id=mine, query="paper")["notes"]] == [note]
    assert model.call("search_notes", lease_id=other, query="paper")["notes"] == []
    model.call("delete_note", lease_id=mine, note_id=note)
    assert model.call("search_notes", lease_id=mine)["notes"] == []


@pytest.mark.parametrize(
    ("tool", "name"), [("whoami", "lease_id"), ("wait_for_action", "action_id"), ("resume_task", "task_id")]
)
def test_a_made_up_id_is_refused_with_advice(model, tool, name):
    assert "earlier reply" in model.call(tool, refused=True, **{name: "../whoami"})["next"]


def test_the_tools_are_the_documented_ones(model, pytestconfig):
    rows = re.findall(r"^\| (`.*?) \|", (pytestconfig.rootpath / "docs/mcp.md").read_text(), re.MULTILINE)
    tools = model.portal.call(model.client.list_tools).tools

    assert {tool.name for tool in tools} == set(re.findall(r"\w+", " ".join(rows)))
