"""The host's pure parts. Nothing here opens a connection."""

import json
from base64 import b64encode
from ipaddress import ip_address

import pytest
import time_machine
from hypothesis import given
from hypothesis import strategies as st

from sessiondesk.addresses import Address
from sessiondesk.facts import UnreadableRequest
from sessiondesk.host import tickets
from sessiondesk.host.cdp import Cdp
from sessiondesk.host.guard import Guard
from sessiondesk.host.requests import Paused
from sessiondesk.host.waiting import masked

GUARD = Guard(frozenset(), frozenset({(ip_address("127.0.0.1"), 8000), (ip_address("10.0.0.5"), 443)}))


@pytest.mark.parametrize(
    ("ip", "port", "for_any_site", "for_a_registered_site"),
    [
        ("93.184.215.14", 443, True, True),
        ("2606:4700::1111", 443, True, True),
        *((ip, 80, False, True) for ip in ("127.0.0.1", "::1", "10.1.2.3", "192.168.0.1", "100.64.0.1", "fd12::1")),
        *((ip, 80, False, True) for ip in ("::ffff:10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::")),
        *((ip, 80, False, False) for ip in ("169.254.169.254", "::ffff:169.254.169.254", "fd00:ec2::254", "fe80::1")),
        *((ip, 80, False, False) for ip in ("0.0.0.0", "::", "224.0.0.1")),
        *((ip, 8000, False, False) for ip in ("127.0.0.1", "127.0.0.2", "::1", "::ffff:127.0.0.1")),
        ("10.0.0.5", 443, False, False),
    ],
)
def test_which_addresses_a_browser_may_reach(ip, port, for_any_site, for_a_registered_site):
    permitted = [GUARD.permits(ip_address(ip), port, private=private) for private in (False, True)]
    assert permitted == [for_any_site, for_a_registered_site]


def paused(*parts, method="POST", url="https://shop.example/pay", **headers):
    entries = [{} if part is None else {"bytes": b64encode(part.encode()).decode()} for part in parts]
    request = {"method": method, "url": url, "headers": headers, "postDataEntries": entries}
    return Paused({"request": request}, Address.parse(url), None, {})


def test_a_retry_matches_whatever_its_token_and_order_but_not_with_another_value():
    first = paused("amount=10&to=7&csrfmiddlewaretoken=a").fingerprint
    assert first == paused("csrfmiddlewaretoken=b&to=7&amount=10").fingerprint
    assert first != paused("amount=1000&to=7&csrfmiddlewaretoken=a").fingerprint
    assert paused("to=7&to=8").fingerprint != paused("to=8&to=7").fingerprint


def test_a_body_that_cannot_be_read_is_refused():
    with pytest.raises(UnreadableRequest):
        _ = paused(None).facts


@pytest.mark.parametrize("query", ["_method=PUT", "_%6Dethod=delete", "%71uery=mutation{a}"])
def test_a_get_can_be_a_write(query):
    assert not paused(method="GET", url=f"https://shop.example/?{query}").is_read
    assert not paused(method="GET", **{"X-HTTP-Method-Override": "POST"}).is_read
    assert paused(method="GET", url="https://shop.example/?query=printer%20paper").is_read


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        *((name, "x", None) for name in ("password", "user[pass]", "p", "card.cvc", "otp", "code", "access_token")),
        ("marked_on_the_page", "x", None),
        ("number", "4242 4242 4242 4242", "•••• 4242"),
        *((name, "12345", "12345") for name in ("postcode", "passenger", "shipping", "iban")),
        ("order", "1234567890123456", "1234567890123456"),
    ],
)
def test_what_the_preview_masks(name, value, shown):
    assert masked(name, value, {"marked_on_the_page"}) == shown


def test_a_ticket_opens_one_path_for_a_minute():
    with time_machine.travel(1_800_000_000) as clock:
        ticket = tickets.make_ticket("key", "/view/a")
        assert tickets.is_valid(ticket, "key", "/view/a")
        assert not tickets.is_valid(ticket, "key", "/view/b") and not tickets.is_valid(ticket, "other", "/view/a")
        assert not any(tickets.is_valid(text, "key", "/view/a") for text in ("", ".", "é.\udc80", f"9{ticket}"))
        clock.shift(62)
        assert not tickets.is_valid(ticket, "key", "/view/a")


@given(st.lists(st.text(), max_size=5), st.integers(1, 40))
def test_messages_arrive_whole_however_the_pipe_cuts_them(texts, size):
    cdp, heard = Cdp(), []
    cdp.listeners[""] = heard.append
    sent = [{"method": text} for text in texts]
    data = b"".join(json.dumps(message, ensure_ascii=False).encode() + b"\0" for message in sent)
    for start in range(0, len(data), size):
        cdp.pipe_data_received(1, data[start : start + size])
    assert heard == sent
