"""Other tests use the shop as their judge, so it must really check what it seems to check."""

import base64
from urllib.parse import parse_qs

import httpx
import pytest

from demo.shop import totp


def test_a_wrong_password_signs_nobody_in(shop):
    visitor = shop.visitor()
    assert visitor.submit("/login", email=shop.email, password="wrong").status_code == 401
    assert visitor.get("/orders").url.path == "/login"
    assert shop.writes() == []


def test_a_cart_becomes_one_order_that_its_reference_finds(tls_shop):
    visitor = tls_shop.signed_in()
    visitor.submit("/cart/add", sku="pens")
    visitor.submit("/cart/add", sku="pens")
    assert "has been placed" in visitor.order(sku="", reference="PO-7").text
    found = visitor.get("/api/orders", params={"reference": "PO-7"}).json()["orders"]
    assert found == [{"number": 1004, "reference": "PO-7", "total": "19.80"}]
    assert "is empty" in visitor.get("/cart").text


def test_a_resent_order_is_a_second_order(shop):
    visitor = shop.signed_in()
    shop.drop_reply()
    with pytest.raises(httpx.RemoteProtocolError):
        visitor.order(reference="PO-7")
    visitor.order(reference="PO-7")
    assert len(shop.writes("place_order")) == 2


def test_without_look_up_the_shop_cannot_tell(shop):
    shop.store.lookup = False
    visitor = shop.signed_in()
    visitor.order(reference="PO-7")
    assert visitor.get("/api/orders?reference=PO-7").status_code == 501
    assert "PO-7" not in visitor.get("/orders").text


def test_the_shop_accepts_a_company_cached_from_before_a_switch(shop):
    visitor = shop.signed_in()
    visitor.submit("/switch", to="b-company")
    visitor.order(company="a-company")
    assert visitor.get("/api/me").json()["company"]["slug"] == "b-company"
    assert shop.writes("place_order")[0].company == "a-company"


def test_logout_needs_the_csrf_token(shop):
    visitor = shop.signed_in()
    assert (visitor.get("/logout").status_code, visitor.post("/logout").status_code) == (404, 403)
    visitor.submit("/logout")
    assert visitor.get("/api/me").status_code == 401


def test_a_password_change_takes_effect(shop):
    shop.signed_in().submit("/account/password", current_password=shop.password, new_password="another")
    assert shop.signed_in().get("/api/me").status_code == 401


def test_the_second_account_needs_its_code(shop):
    visitor = shop.visitor()
    visitor.submit("/login", email=shop.email_with_code, password=shop.password)
    assert visitor.submit("/login/code", code="no").status_code == visitor.get("/api/me").status_code == 401
    visitor.submit("/login/code", code=shop.code())
    assert visitor.get("/api/me").json()["email"] == shop.email_with_code


def test_codes_match_rfc_6238():
    assert totp.code(base64.b32encode(b"12345678901234567890").decode(), at=1111111109) == "081804"


def test_the_provider_signs_in_and_straight_back_in(shop):
    visitor = shop.visitor()
    state = parse_qs(visitor.get("/login/sso").url.query.decode())["state"][0]
    form = {"username": shop.email, "password": shop.password, "state": state}
    visitor.post(f"{shop.provider.url}/login/password", data=form)
    visitor.submit("/logout")
    visitor.get("/login/sso")
    assert [write.kind for write in shop.writes()] == ["sign_in", "sign_out", "sign_in"]
