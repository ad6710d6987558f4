from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sessions_app.sessions.models import Session, Site, Task
from tests.support.desk import SHOP, Api, ok, refusal


@pytest.mark.parametrize(
    "site", ["Shop.Example", " https://shop.example/ ", "HTTPS://shop.example:443/login?a=1", "shop.example."]
)
def test_spellings_of_a_site_are_one_site(owner, lease, site):
    assert owner.agent.lease(site).data["session"]["site"] == SHOP
    assert Site.unscoped.count() == 1


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[
            ("site", each)
            for each in (
                "javascript:alert(1)",
                "file:///etc",
                "",
                "https://",
                "a b",
                "a.example:99999",
                "a\0b",
                7,
                None,
            )
        ],
        *[("identity", each) for each in ("", "  ", "a\0b", "x" * 61, None, ["work"])],
        *[("ttl_seconds", each) for each in (0, -1, 8 * 3600 + 1, 10**30, "soon")],
        *[("may", each) for each in (["change_password"], ["buy"], "place_order")],
        ("mode", "private"),
        ("site_tenant", "x" * 101),
    ],
)
def test_a_bad_lease_names_its_field_and_stores_nothing(owner, field, value):
    reply = owner.agent.post(f"/tasks/{owner.agent.task()}/leases", **{"site": SHOP, "identity": "work", field: value})
    assert (reply.status_code, reply.data["field"], reply["Content-Type"]) == (422, field, "application/problem+json")
    assert not Session.unscoped.exists()


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"null", b"\xff\xfe", b'{"title": "\\ud800"}', b"[" * 5000, b'{"title": NaN}']
)
def test_a_malformed_body_is_a_problem(owner, body):
    reply = owner.agent.request("POST", "/tasks", body)
    assert reply.status_code in (400, 422)
    assert reply.data["field"] == "body"


def test_an_oversized_body_is_refused(owner):
    assert refusal(owner.agent.post("/tasks", title="x", instruction="x" * 3_000_000)) == (413, "too_large")


@pytest.mark.parametrize("path", [f"/sessions/{uuid4()}", "/sessions/17", f"/actions/{uuid4()}", "/nothing"])
def test_an_unknown_id_is_a_404(owner, path):
    assert refusal(owner.agent.get(path)) == (404, "not_found")


def test_a_wrong_method_lists_the_right_ones(owner):
    assert owner.agent.request("DELETE", "/tasks")["Allow"] == "POST"


def test_a_refusal_does_not_repeat_the_value(lease):
    reply = lease.post("/actions", kind="view_page", url="ftp://user:hunter2@shop.example/")
    assert reply.data["field"] == "url"
    assert b"hunter2" not in reply.content


def test_each_credential_works_only_where_it_belongs(owner, lease, settings):
    assert refusal(Api("").get("/sessions")) == (401, "unauthenticated")
    assert refusal(Api(owner.agent.token + "0").get("/sessions")) == (401, "unauthenticated")
    assert refusal(lease.get("/sessions")) == (403, "wrong_credential")
    assert refusal(owner.script.post("/tasks", title="x")) == (403, "wrong_credential")
    assert refusal(owner.agent.post("/actions", kind="view_page", url=SHOP)) == (403, "wrong_credential")
    assert "an agent key, and was given a management key" in owner.script.post("/tasks", title="x").json()["detail"]
    settings.ENVIRONMENT = "production"
    assert refusal(lease.get("/whoami")) == refusal(owner.agent.get("/sessions")) == (401, "wrong_environment")


def test_a_trace_is_joined_or_started(owner):
    def trace_id(header):
        return ok(owner.agent.request("POST", "/tasks", {"title": "x"}, traceparent=header))["trace_id"]

    assert trace_id(f"00-{'ab' * 16}-{'cd' * 8}-01") == "ab" * 16
    assert trace_id(f"00-{'0' * 32}-{'cd' * 8}-01") != "0" * 32


def test_an_instruction_is_kept_only_as_a_fingerprint(owner):
    owner.agent.task(instruction="the password is hunter2")
    assert "hunter2" not in str(Task.unscoped.values().get())


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(), lambda inner: st.lists(inner, max_size=3)
)
FIELDS = [
    "kind",
    "url",
    "method",
    "fields",
    "label",
    "graphql",
    "object",
    "context",
    "amount",
    "window",
    "identity_provider",
]


@settings(max_examples=150)
@given(changes=st.dictionaries(st.sampled_from(FIELDS), ANY_JSON, max_size=2))
def test_no_action_body_is_a_server_error(lease, changes):
    assert lease.post("/actions", **lease.body() | changes).status_code < 500
