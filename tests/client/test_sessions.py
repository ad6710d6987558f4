import logging

import pytest

from sessiondesk import Desk, errors
from tests.client.conftest import EMAIL, order

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


@pytest.mark.parametrize(
    ("error", "state"), [(ValueError, "failed"), (KeyboardInterrupt, "cancelled"), (SystemExit, "succeeded")]
)
def test_an_isolated_session_ends_however_its_task_ends(desk, desk_server, key, shop, error, state):
    with pytest.raises(error), desk.task("Look") as task:
        lease = task.lease(shop.url, identity="work")
        assert [each.id for each in desk.sessions(site=shop.url)] == [lease.session.id]
        raise error

    assert desk_server.api(key).get(f"/tasks/{task.id}").json()["state"] == state
    assert desk.sessions(site=shop.url) == []
    with pytest.raises(errors.SessionEnded):
        lease.whoami()


def test_another_agent_joins_a_shared_login_after_approval(desk_server, task, shop, identity, approve):
    opened = task.lease(shop.url, identity=identity, mode="shared")

    with Desk(desk_server.url, desk_server.bootstrap(EMAIL, tenant="client")).task("Check an order") as other:
        joined = other.lease(shop.url, identity=identity, mode="shared", on_wait=approve)

        assert joined.approval.state == "succeeded"
        assert joined.whoami()["session"]["id"] == opened.session.id
        with pytest.raises(errors.SessionShared):
            joined.end(close=pytest.fail)


def test_lists_follow_every_page(desk, task, shop):
    opened = [task.lease(shop.url, identity="work").session.id for _ in range(52)]

    assert [each.id for each in desk.sessions(site=shop.url)] == opened[::-1]
    assert len(desk.sessions(site=shop.url, limit=3)) == 3


def test_the_callers_trace_follows_every_call(desk, shop, network):
    with desk.task("Look", traceparent=f"00-{TRACE}-00f067aa0ba902b7-01") as task:
        task.lease(shop.url, identity="work").whoami()

    assert task.trace_id == TRACE
    assert {request.headers["traceparent"][3:35] for request in network.requests} == {TRACE}


def test_classify(desk):
    decision = desk.classify("POST", "shop.example/account/password", fields=["old_password", "new_password"])

    assert (decision.tier, decision.kind) == ("denied", "change_password")


def test_notes_stay_in_their_session(task, lease, shop, identity):
    note = lease.notes.write("打印纸 costs 42")

    assert [each.text for each in lease.notes.search("打印纸")] == ["打印纸 costs 42"]
    assert task.lease(shop.url, identity=identity).notes.search() == []
    lease.notes.delete(note)
    assert lease.notes.search() == []


def test_steps_pass_the_allow_list_before_they_leave_and_are_stored_once(desk_server, key, task, lease, network):
    step = {"window": "1", "kind": "view_page", "url": "https://shop.example/?q=MARKED", "cookie": "MARKED"}
    with pytest.raises(errors.Invalid, match=r"steps\.150\.window"):
        lease.record([step] * 150 + [{"kind": "view_page"}])
    network.lose_reply("/steps")

    lease.record([step] * 2)

    assert len(desk_server.api(key).get(f"/tasks/{task.id}/steps").json()["items"]) == 2
    assert not any(b"MARKED" in request.content for request in network.requests)


def test_no_secret_is_in_a_repr_or_a_log(desk, key, task, shop, approve, caplog):
    caplog.set_level(logging.DEBUG)
    lease = task.lease(shop.url, identity="work", may=["place_order"])
    with order(lease, on_wait=approve) as action:
        shown = caplog.text + "".join(repr(vars(each)) for each in (desk, task, lease, action))

    assert action.id in shown
    assert key not in shown
    assert lease.token not in shown


@pytest.mark.parametrize("spelling", ["{}/", " {}/api/v1/ ", '"{}"', "HTTP://{bare}", "{bare}"])
def test_settings_are_read_however_they_were_pasted(desk_server, key, monkeypatch, spelling):
    monkeypatch.setenv("SESSIONDESK_URL", spelling.format(desk_server.url, bare=desk_server.url[7:]))
    monkeypatch.setenv("SESSIONDESK_KEY", f" Bearer {key}\n")

    assert Desk().whoami().user == EMAIL


@pytest.mark.parametrize(
    ("url", "key", "named"),
    [
        (None, "k", "URL"),
        ("ftp://desk.example", "k", "URL"),
        ("desk.example", None, "KEY"),
        ("desk.example", "k\né", "KEY"),
    ],
)
def test_a_bad_setting_is_named(url, key, named):
    with pytest.raises(errors.NotConfigured, match=f"SESSIONDESK_{named}"):
        Desk(url, key)


@pytest.mark.parametrize("session_id", ["", "..", "../whoami", "a?b#c", "\x00\ud800"])
def test_an_id_stays_an_id(desk, session_id):
    with pytest.raises(errors.NotFound):
        desk.session(session_id)


def test_bad_input_names_its_field(task):
    with pytest.raises(errors.Invalid) as raised:
        task.lease("javascript:alert(1)", identity="work")

    assert raised.value.field == "site"
