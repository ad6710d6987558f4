import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sessiondesk.evidence import BadStep, batches, capture
from sessiondesk.evidence.capture import READERS
from sessiondesk.evidence.masking import mask_body, mask_text

STEP = {"window": "main", "kind": "click"}
SECRET = "Tr0ub4dor&3"

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@given(st.dictionaries(st.sampled_from(sorted(READERS)) | st.text(), values, max_size=3))
def test_any_step_is_refused_by_name_or_captured_to_a_form_that_the_server_keeps_as_it_is(fields):
    try:
        sent = json.loads(json.dumps(capture([STEP | fields])))
    except BadStep as bad:
        assert bad.field.removeprefix("steps.0.") in READERS
    else:
        assert capture(sent) == sent


@pytest.mark.parametrize("name", ["result", "element", "screen", "fields", "body", "snapshot", "error", "value"])
@pytest.mark.parametrize("value", [SECRET, f"typed {SECRET}", [SECRET], {"password": SECRET}])
def test_free_text_does_not_leave_the_client(name, value):
    assert "Tr0ub4dor" not in json.dumps(capture([STEP | {name: value}]))


@pytest.mark.parametrize(
    ("url", "sent"),
    [
        (" HTTPS://me:pw@Shop.Example:443/cart?key=1#top", "https://shop.example/cart"),
        ("shop.example", "https://shop.example/"),
        ("data:text/html,secret", "data:"),
        ("file:///home/me/taxes.pdf", "file:"),
        ("about:blank", "about:blank"),
    ],
)
def test_an_address_leaves_as_its_origin_and_path(url, sent):
    assert capture([STEP | {"url": url}])[0]["url"] == sent


@pytest.mark.parametrize(
    "body",
    [
        "user=a&pin=1",
        {"user": "a", "pin": 1},
        b'--x\r\nContent-Disposition: form-data; name="user"\r\n\r\na\r\n'
        b'--x\r\nContent-Disposition: form-data; name="pin"\r\n\r\n1\r\n--x--',
    ],
)
def test_a_body_leaves_as_its_field_names(body):
    [sent] = capture([STEP | {"body": body}])
    assert sent["fields"] == ["user", "pin"] and "body" not in sent


def test_raw_text_leaves_only_when_offered_and_in_batches_that_fit():
    steps = capture([STEP | {"snapshot": "😀" * 500_000, "body": "a=" + "😀" * 500_000}] * 2, raw=True)
    sizes = [len(json.dumps({"steps": batch})) for batch in batches(steps)]
    assert len(sizes) == 2 and 2_000_000 < max(sizes) < 2_621_440


@pytest.mark.parametrize(
    "text",
    [
        "log in with password swordfish please",
        '{"password": "two swordfish"}',
        "密码是swordfish",
        "Cookie: a=1; sid=swordfish",
        '- textbox "PIN" [ref=e3]: swordfish',
        "<input type=password value='swordfish'>",
        "open https://me:swordfish@shop.example/",
        "open https://shop.example/reset?t=swordfish",
        "use swordfish0123456789abcdef",
    ],
)
def test_masking_takes_out_what_can_be_told_to_be_a_secret(text):
    assert "swordfish" not in mask_text(text)


def test_masking_leaves_ordinary_text_alone():
    text = "Order 1004: 5 reams for EUR 42.00, see https://shop.example/orders/1004"
    assert mask_text(text) == text
    assert mask_body('{"postcode": "12345", "card": {"number": "4111"}}') == "postcode = 12345\ncard.number = •••"
