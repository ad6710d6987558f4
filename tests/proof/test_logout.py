import logging
from ipaddress import ip_address

import httpx
import pytest

from sessiondesk.proof import Credential, Proof, Site
from sessiondesk.proof.csrf import csrf_tokens
from sessiondesk.proof.reply import Reply


def credential_of(visitor):
    return Credential.from_jar(visitor.cookies, user_agent=visitor.headers["User-Agent"])


def prove(shop, visitor, recipe=None):
    site = Site(shop.url, shop.recipe if recipe is None else recipe, verify=shop.verify)
    return Proof(site, credential_of(visitor)).run()


def test_the_shop_is_signed_out_of_and_nothing_secret_is_logged(tls_shop, caplog):
    visitor = tls_shop.signed_in()
    tls_shop.overrides["GET /account"] = lambda r: tls_shop.answer_as_usual(r).with_cookie("echo", tls_shop.password)
    with caplog.at_level(logging.DEBUG):
        finding = prove(tls_shop, visitor)
    assert (finding.verdict, finding.settled, len(tls_shop.writes("sign_out"))) == ("verified_gone", True, 1)
    assert not [secret for secret in tls_shop.secrets() if secret in caplog.text + repr(credential_of(visitor))]


def test_an_untrusted_certificate_gets_no_cookie(tls_shop):
    credential = credential_of(tls_shop.signed_in())
    assert Proof(Site(tls_shop.url, tls_shop.recipe), credential).run().verdict == "inconclusive"
    assert not tls_shop.received("GET /account")


@pytest.mark.parametrize(("permitted", "verdict"), [(["127.0.0.1"], "verified_gone"), ([], "inconclusive")])
def test_a_route_decides_where_requests_may_go(tls_shop, permitted, verdict):
    async def route(host, port):
        return [ip_address(each) for each in permitted]

    site = Site(tls_shop.url, tls_shop.recipe, verify=tls_shop.verify, route=route)
    assert Proof(site, credential_of(tls_shop.signed_in())).run().verdict == verdict
    assert bool(tls_shop.received("GET /account")) == bool(permitted)


def test_a_logout_that_does_not_log_out(shop):
    shop.ignore_logout()
    finding = prove(shop, shop.signed_in())
    assert (finding.verdict, finding.settled) == ("still_valid", False)


def test_without_a_probe_the_logout_is_still_sent(shop):
    assert prove(shop, shop.signed_in(), {}).verdict == "unverifiable"
    assert prove(shop, shop.signed_in(), {"logout": shop.recipe["logout"]}).verdict == "unverifiable"
    assert len(shop.writes("sign_out")) == 1


def test_a_login_at_the_identity_provider_is_not_called_gone(shop):
    visitor = shop.visitor()
    state = visitor.get("/login/sso").url.params["state"]
    form = {"username": shop.email, "password": shop.password, "state": state}
    visitor.post(f"{shop.provider.url}/login/password", data=form)
    finding = prove(shop, visitor)
    assert finding.verdict == "inconclusive"
    assert shop.provider.url in finding.detail
    assert visitor.get("/login/sso").url.path == "/"


@pytest.mark.parametrize(
    ("cookie", "url", "sent"),
    [
        ({"domain": "shop.example"}, "https://shop.example/", True),
        ({"domain": "shop.example"}, "https://api.shop.example/", False),
        ({"domain": ".shop.example"}, "https://api.shop.example/", True),
        ({"domain": ".shop.example"}, "https://notshop.example/", False),
        ({"domain": "shop.example", "path": "/app"}, "https://shop.example/app/me", True),
        ({"domain": "shop.example", "path": "/app"}, "https://shop.example/apple", False),
        ({"domain": "shop.example", "secure": True}, "http://shop.example/", False),
        ({"domain": "localhost", "secure": True}, "http://localhost:8000/", True),
    ],
)
def test_cookies_go_where_a_browser_would_send_them(cookie, url, sent):
    credential = Credential.from_cookies([{"name": "n", "value": "v"} | cookie], user_agent="")
    assert bool(credential.cookies_for(httpx.URL(url))) == sent


@pytest.mark.parametrize(
    ("page", "fields", "headers"),
    [
        ('<meta name="csrf-token" content="t">', {}, {"X-CSRF-Token": "t"}),
        ("<input type=hidden name=_token value=t><input type=hidden name=cart value=7>", {"_token": "t"}, {}),
        ('<a href="/x?_wpnonce=other"></a><a href="/out?a=1&amp;_wpnonce=t"></a>', {"_wpnonce": "t"}, {}),
        (
            "<form action=/buy><input type=hidden name=authenticity_token value=other></form>"
            "<form action=/out><input type=hidden name=authenticity_token value=t></form>",
            {"authenticity_token": "t"},
            {},
        ),
        ('<a href="http://["><![broken', {}, {}),
    ],
)
def test_csrf_tokens_are_found_by_convention(page, fields, headers):
    reply = Reply(200, httpx.Headers(), page, Credential())
    assert csrf_tokens({}, reply, httpx.URL("https://shop.example/out")) == (fields, headers)


def test_text_copied_from_a_page_matches_its_source():
    assert Reply(200, httpx.Headers(), "You&#x27;re&nbsp;signed\n  in", Credential()).shows("You're signed\xa0in")
