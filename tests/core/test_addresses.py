import hashlib
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sessiondesk.addresses import Address, AddressError


def redacted(url):
    return Address.parse(url).redacted(lambda text: hashlib.sha256(text.encode()).hexdigest())


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        ("shop.example:8443/cart", "https://shop.example:8443"),
        ("//Shop.Example", "https://shop.example"),
        ("http://shop.example:80", "http://shop.example"),
        ("localhost:8000", "http://localhost:8000"),
        ("127.example.com", "https://127.example.com"),
        ("http://[0:0:0:0:0:0:0:1]:81", "http://[::1]:81"),
        ("https://user:secret@shop.example", "https://shop.example"),
        ("https://other.example\\@shop.example", "https://other.example"),
        ("bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_an_origin_is_read_as_a_browser_would(text, origin):
    assert Address.parse(text).origin == origin


@pytest.mark.parametrize(
    "text", ["data:text/html,x", "java\tscript:x", "http://0x7f.1", "http://2130706433", "/cart", "http://[", "a..b"]
)
def test_what_is_no_web_address_is_refused(text):
    with pytest.raises(AddressError):
        Address.parse(text)


def test_dot_segments_are_resolved():
    assert Address.parse("shop.example/a/%2E%2e/b/./c").path == "/b/c"


@pytest.mark.parametrize(
    "path", ["/orders/1042/edit", "/api/v2/placeOrder", "/wp-admin/profile.php", "/订单/17", "/account/password/reset/"]
)
def test_an_ordinary_path_is_kept(path):
    assert redacted(f"https://u:p@shop.example{path}?q=1#f") == f"https://shop.example{path}"


@pytest.mark.parametrize(
    "secret", ["a8f3k2m9x7q1", "eyJhbGciOi.eyJzdWIi.c2ln", "owner@example.com", "x;jsessionid=A1B2", "4111111111111111"]
)
def test_a_token_like_segment_is_fingerprinted(secret):
    once = redacted(f"https://shop.example/go/{secret}/next")
    assert secret not in once
    assert redacted(once) == once


@given(st.text() | st.from_regex(r"(https?:)?[/\\]{0,3}[a-cA-C0-9.:@\[\]ß%]{1,12}([/?#][ -~]{0,12})?", fullmatch=True))
def test_any_text_is_refused_or_keeps_its_origin_when_parsed_again(text):
    address = None
    with suppress(AddressError):
        address = Address.parse(text)
    assert address is None or Address.parse(address.url).origin == address.origin
