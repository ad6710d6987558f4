import re

import pytest
from django.core import serializers
from django.test import Client

from sessions_app.tenants.logins.models import WebLogin
from sessions_app.tenants.logins.store import forget_logins
from tests.support.desk import PASSWORD
from tests.support.web import Tab

FIREFOX = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:140.0) Gecko/20100101 Firefox/140.0"


def signed_in(email="owner@example.com", password=PASSWORD, **headers):
    tab = Tab(client=Client(headers=headers))
    tab.reply = tab.post("/accounts/login/", login=email, password=password)
    return tab


def is_signed_in(tab):
    return tab.get("/").status_code == 200


def test_an_address_signs_in_however_it_is_typed(owner):
    tab = signed_in("  Owner@Example.COM ")
    assert "Current tenant: acme | user: owner@example.com | environment: sandbox | state: ready" in tab.reply.html


def test_guessing_is_throttled(owner):
    for _ in range(5):
        assert not is_signed_in(signed_in(password="a guess"))
    tab = signed_in()
    assert "Too many failed login attempts" in tab.reply.words
    assert not is_signed_in(tab)


@pytest.mark.parametrize("path", ["signup/", "email/", "password/reset/"])
def test_nobody_signs_up_or_changes_an_address(owner, path):
    assert Tab().get(f"/accounts/{path}").status_code == Tab(owner).get(f"/accounts/{path}").status_code == 404


def test_an_account_in_no_tenant_is_told_so(owner):
    owner.membership.delete()
    tab = signed_in()
    assert "Ask an admin for an invitation link" in tab.reply.words
    assert not is_signed_in(tab)


@pytest.mark.parametrize(
    ("proxies", "header", "address"),
    [
        (0, "203.0.113.7", "127.0.0.1"),
        (1, "203.0.113.7:22272", "203.0.113.7"),
        (1, "198.51.100.1, 203.0.113.7", "203.0.113.7"),
        (2, "198.51.100.1, [2001:db8::7]:443, 203.0.113.7", "2001:db8::7"),
        (1, "unknown", "127.0.0.1"),
        (2, "203.0.113.7", "127.0.0.1"),
    ],
)
def test_x_forwarded_for_counts_only_behind_a_proxy(owner, settings, proxies, header, address):
    settings.PROXY_COUNT = proxies
    assert is_signed_in(signed_in(**{"X-Forwarded-For": header}))
    assert WebLogin.unscoped.get().address == address


def test_neither_the_database_nor_a_page_holds_the_cookie(owner, settings):
    tab = signed_in()
    cookie = tab.client.cookies[settings.SESSION_COOKIE_NAME].value
    assert cookie not in serializers.serialize("json", WebLogin.unscoped.all()) + tab.get("/logins/").html
    assert b"_auth_user_id" not in bytes(WebLogin.unscoped.get().data)

    tab.client.cookies[settings.SESSION_COOKIE_NAME] = WebLogin.unscoped.get().key_digest
    assert not is_signed_in(tab)


def test_two_browsers_sign_in_and_one_ends_the_other(owner):
    laptop, library = signed_in(), signed_in(**{"User-Agent": FIREFOX})
    listed = laptop.get("/logins/")
    assert "Firefox, Windows" in listed.words
    assert "Gecko" not in listed.html

    assert "Ended 1 login." in laptop.post(re.search(r"/logins/[-\w]{36}/end/", listed.html)[0]).words
    assert (is_signed_in(laptop), is_signed_in(library)) == (True, False)


def test_nobody_ends_the_login_of_another_person(owner, admin):
    tab = Tab(owner)
    path = f"/logins/{WebLogin.unscoped.get().pk}/end/"
    assert Tab(admin).post(path).status_code == 404
    assert is_signed_in(tab)


def test_ending_other_logins_needs_a_recent_sign_in(owner, clock):
    laptop, library = signed_in(), signed_in()
    clock.advance(minutes=20)
    assert laptop.get("/logins/end/").url == "/accounts/reauthenticate/?next=/logins/end/"
    laptop.post("/logins/end/")
    laptop.post("/accounts/reauthenticate/", password="a guess")
    laptop.post("/logins/end/")
    assert is_signed_in(library)

    laptop.post("/accounts/reauthenticate/", password=PASSWORD)
    laptop.post("/logins/end/")
    assert (is_signed_in(laptop), is_signed_in(library)) == (True, False)


def test_changing_the_password_ends_the_other_logins(owner):
    laptop, library = signed_in(), signed_in()
    new = "a quite different phrase"
    laptop.post("/accounts/password/change/", oldpassword=PASSWORD, password1=new, password2=new)
    assert (is_signed_in(laptop), is_signed_in(library)) == (True, False)
    assert "End all others" not in laptop.get("/logins/").words


def test_signing_out_ends_the_login_on_the_server(owner, settings):
    tab = signed_in()
    cookie = tab.client.cookies[settings.SESSION_COOKIE_NAME].value
    tab.post("/accounts/logout/")
    tab.client.cookies[settings.SESSION_COOKIE_NAME] = cookie
    assert not is_signed_in(tab)


def test_polling_does_not_defeat_the_idle_limit(owner, clock):
    watching, working = Tab(owner), Tab(owner)
    for _ in range(3):
        clock.advance(minutes=39)
        assert watching.poll("/").status_code == watching.get("/api/v1/whoami").status_code == 200
        watching.poll("/pulse/")
        working.get("/")
    clock.advance(minutes=4)
    assert (is_signed_in(watching), is_signed_in(working)) == (False, True)
    assert watching.get("/accounts/password/change/").status_code == 302


def test_activity_does_not_defeat_the_absolute_limit(owner, clock):
    tab = Tab(owner)
    for _ in range(11):
        clock.advance(hours=1)
        assert is_signed_in(tab)
    clock.advance(hours=1)
    assert not is_signed_in(tab)
    forget_logins()
    assert not WebLogin.unscoped.exists()


def test_a_poll_after_expiry_sends_the_whole_page_to_sign_in(owner, clock):
    tab = Tab(owner)
    clock.advance(hours=3)
    reply = tab.poll("/history/?q=paper")
    assert (reply.status_code, reply.content) == (204, b"")
    back = tab.post(reply["HX-Redirect"], login="owner@example.com", password=PASSWORD)
    assert back.redirect_chain == [("/history/?q=paper", 302)]
