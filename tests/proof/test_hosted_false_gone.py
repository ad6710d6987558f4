"""The sites on which a live login looks dead, with a hosted browser holding that login."""

import json

import httpx
import pytest

from demo.shop.server import Server
from demo.shop.web import Response
from tests.proof.sites import COOKIE_RECIPE, BearerSite, CookieSite
from tests.proof.test_false_gone import OUTAGES
from tests.support.hosted import over_http_and_https

pytestmark = pytest.mark.browser


@pytest.fixture
def verdict_at(hosted, tls):
    """Serves the site, signs in by a link, ends the session and gives its verdict."""

    def run(site, recipe=None, *, after_logout=None, browse=lambda page, url: None):
        def answer(request):
            if request.path == "/enter":
                site.user_agent = request.headers["User-Agent"]
                stored = next(iter(site.login.storage.values()), {})
                page = Response(f"<script>Object.assign(localStorage, {json.dumps(stored)})</script>")
                return page if stored else page.with_cookie("sid", "first")
            sent = httpx.Request(request.method, request.target, headers=request.headers.items(), content=request.body)
            reply = (site.outage or site.answer)(sent)
            site.outage = after_logout if request.path == "/logout" else site.outage
            headers = {name: reply.headers[name] for name in ("Location", "Set-Cookie") if name in reply.headers}
            return Response(reply.text, reply.status_code, headers)

        with Server(answer, tls=hosted.desk.certificate if tls else None) as server:
            elsewhere = server.url.replace("127.0.0.1", "localhost")
            hosted.desk.register(server.url, (recipe or site.recipe).replace("ELSEWHERE", elsewhere))
            visit = hosted.visit(server.url)
            visit.page.goto(f"{server.url}/enter")
            browse(visit.page, server.url)
            hosted.person.end(visit.session)
            return hosted.desk.verdict(visit.session)

    return run


def rotate_the_cookie(page, url):
    assert "Hello" in page.goto(f"{url}/me").text()


@over_http_and_https
@pytest.mark.parametrize(("logs_out", "verdict"), [(True, "verified_gone"), (False, "still_valid")])
def test_a_cookie_that_rotates_and_is_tied_to_the_user_agent(verdict_at, logs_out, verdict):
    site = CookieSite(rotates=True, logs_out=logs_out)
    assert verdict_at(site, browse=rotate_the_cookie) == verdict
    assert bool(site.live) != logs_out


@over_http_and_https
def test_a_logout_that_only_clears_the_cookie(verdict_at):
    site = CookieSite()
    cleared = httpx.Response(200, headers={"Set-Cookie": "sid=; Max-Age=0"})
    site.outage = lambda request: cleared if request.url.path == "/logout" else site.answer(request)
    assert verdict_at(site) == "still_valid"


@over_http_and_https
@pytest.mark.parametrize("outage", ["503", "bot check", "firewall", "maintenance"])
def test_an_outage_after_a_logout_that_did_nothing(verdict_at, outage):
    assert verdict_at(CookieSite(logs_out=False), after_logout=OUTAGES[outage]) == "inconclusive"


@over_http_and_https
def test_a_mistyped_probe(verdict_at):
    """To the host this is a browser that never signed in."""
    assert verdict_at(CookieSite(logs_out=False), COOKIE_RECIPE.replace("/me", "/em")) == "unverifiable"


@over_http_and_https
def test_an_app_shell(verdict_at):
    site = CookieSite()
    site.outage = lambda request: httpx.Response(200, text="Hello")
    assert verdict_at(site, after_logout=site.outage) == "inconclusive"


@over_http_and_https
@pytest.mark.parametrize(("revokes_refresh", "verdict"), [(True, "verified_gone"), (False, "still_valid")])
def test_a_refresh_token(verdict_at, revokes_refresh, verdict):
    assert verdict_at(BearerSite(revokes_refresh=revokes_refresh)) == verdict


@over_http_and_https
def test_an_identity_provider_that_can_sign_back_in(verdict_at):
    def sign_in_there(page, url):
        page.goto(url.replace("127.0.0.1", "localhost") + "/enter")

    recipe = f'identity_providers = ["ELSEWHERE"]\nkeep_provider_cookies = true\n{COOKIE_RECIPE}'
    assert verdict_at(CookieSite(), recipe, browse=sign_in_there) == "inconclusive"
