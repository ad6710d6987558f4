import json

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sessiondesk.facts import UnreadableRequest, request_facts, request_fields

URL = "https://shop.example/api"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def parts(method="POST", url=URL, **options):
    request = httpx.Request(method, url, **options)
    return method, url, request.headers, request.read()


def facts(method="POST", url=URL, **options):
    return request_facts(*parts(method, url, **options))


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"data": {"user[password]": "SECRET", "密码": "SECRET"}}, ["user[password]", "密码"]),
        ({"data": {"note": "SECRET"}, "files": {"scan": ("SECRET.txt", b"SECRET")}}, ["note", "scan"]),
        ({"json": {"user": {"pin": "SECRET"}, "rows": [{"sku": 1}, {"sku": 2}]}}, ["user.pin", "rows[0].sku"]),
        ({"content": '\ufeff {"pin": "SECRET"}', "headers": {"content-type": "text/plain"}}, ["pin"]),
        ({"content": '{"a": {"pin": "SECRET"}, "a": 1}'}, ["a.pin", "a"]),
        ({"content": "pin=SECRET&b=2"}, ["pin", "b"]),
        ({"content": "<s:Body><n:newPassword>SECRET</n:newPassword></s:Body>"}, ["newPassword"]),
        ({"content": "Dear SECRET, 1 + 1 = 2"}, []),
        ({"content": "SECRET", "headers": FORM}, []),
        ({"json": {"saveCard": False, "saveAddress": True, "mfa": False}}, ["saveAddress", "mfa"]),
        ({"data": {"SaveCard": "False", "amount": "0"}}, ["amount"]),
    ],
)
def test_names_are_kept_and_values_are_not(options, names):
    assert facts(**options) == {"method": "POST", "url": URL, "fields": names}


@pytest.mark.parametrize(
    ("method", "url", "options", "expected"),
    [
        ("post", URL, {"data": {"_method": "delete"}}, "DELETE"),
        ("GET", URL + "?_method=PUT", {}, "PUT"),
        ("GET", URL, {"headers": {"X-HTTP-Method-Override": "patch"}}, "PATCH"),
        ("POST", URL, {"data": {"_method": "GET"}}, "POST"),
        ("POST", URL, {"data": {"_method": "SECRET"}}, "POST"),
    ],
)
def test_an_override_can_only_make_a_write(method, url, options, expected):
    assert facts(method, url, **options)["method"] == expected


@pytest.mark.parametrize(
    ("query", "operation"),
    [
        ("{ me { email } }", ("query", "", ["me"])),
        ('query Find { search(text: "mutation { x }") { id } }', ("query", "Find", ["search"])),
        (
            '# a note\nmutation Save($a: Int) { ok: setPassword(to: """}""") { id } }',
            ("mutation", "Save", ["setPassword"]),
        ),
        ('mutation ($a: String = "{") {, wipe }', ("mutation", "", ["wipe"])),
        ("query A { me } mutation B { wipe }", ("mutation", "A", ["me", "wipe"])),
        ("mutation { ... on Mutation { wipe { id } } }", ("mutation", "", ["wipe"])),
        ("mutation { ...F } fragment F on Mutation { wipe }", ("mutation", "", ["wipe"])),
    ],
)
def test_graphql_operations(query, operation):
    assert tuple(facts(json={"query": query})["graphql"].values()) == operation


def test_graphql_in_every_envelope():
    query = 'mutation { update(input: {newPassword: "SECRET"}) { id } }'
    for found in [
        facts(json=[{"query": "{ me }"}, {"query": query}]),
        facts(data={"query": query}),
        facts(data={"operations": json.dumps({"query": query})}, files={"0": b"x"}),
        facts(content=query, headers={"content-type": "application/graphql"}),
    ]:
        assert found["graphql"]["type"] == "mutation"
        assert "newPassword" in found["fields"]
        assert "SECRET" not in repr(found)


def test_a_persisted_operation_is_not_taken_for_a_query():
    assert facts(json={"operationName": "Wipe"})["graphql"]["type"] == "persisted"
    assert facts(json=[{"query": "{ me }"}, {"operationName": "Wipe"}])["graphql"]["type"] == "persisted"
    assert facts(json=[{"query": "{ me }"}, {"id": "4f2a"}])["graphql"]["type"] == "persisted"


def test_a_search_box_is_not_graphql():
    assert "graphql" not in facts(data={"query": "mutation of genes"})


def test_fields_tell_two_uploads_apart_but_not_two_boundaries():
    first, again, other = (request_fields(*parts(files={"f": ("a.txt", text)})) for text in (b"a", b"a", b"b"))
    assert first == again != other


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("[" * 100_000, "nested"),
        ("[" * 40 + "1" + "]" * 40, "nested"),
        ("a=1&" * 20_001, "20000 fields"),
        ("&".join(f"name{n}=1" for n in range(1_001)), "1000 different"),
    ],
    ids=["unclosed", "deep", "fields", "names"],
)
def test_a_request_past_a_limit_is_refused_whole(body, cause):
    with pytest.raises(UnreadableRequest, match=cause):
        request_facts("POST", URL, FORM, body)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.sampled_from(["", "application/graphql", FORM["Content-Type"], "multipart/form-data; boundary=b"]) | st.text(),
    st.binary()
    | st.lists(st.sampled_from([*'{}[]()":=&<>\0', "--b", "\r\n", "mutation ", "a", "\ud800"])).map("".join),
)
def test_any_body_gives_printable_names(content_type, body):
    found = request_facts("POST", URL, {"content-type": content_type}, body)
    assert all(name.isprintable() and len(name) <= 200 for name in found["fields"])
