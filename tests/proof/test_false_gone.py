"""A live login can look dead. None of these may end as verified_gone."""

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.proof.sites import BEARER_RECIPE, COOKIE_RECIPE, REFRESH_RECIPE, BearerSite, CookieSite


def time_out(request):
    raise httpx.ReadTimeout("timed out")


OUTAGES = {
    "503": lambda request: httpx.Response(503),
    "time-out": time_out,
    "rate limit": lambda request: httpx.Response(429),
    "bot check": lambda request: httpx.Response(403, html="<title>Just a moment...</title>"),
    "firewall": lambda request: httpx.Response(403, html="<title>Blocked</title>"),
    "maintenance": lambda request: httpx.Response(302, headers={"Location": "/maintenance"}),
    "endless page": lambda request: httpx.Response(403, html="<title>Sign in</title>" + " " * 3_000_000),
}


@pytest.mark.parametrize("outage", OUTAGES)
@pytest.mark.parametrize("refusal", [302, 403])
def test_an_outage_after_logout_proves_nothing_until_it_is_over(outage, refusal):
    site = CookieSite(refusal=refusal)
    proof = site.proof()
    proof.log_out()
    site.outage = OUTAGES[outage]
    assert proof.check().verdict == "inconclusive"
    site.outage = None
    assert proof.run().verdict == "verified_gone"


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_logout_missed_in_an_outage_is_made_up_for(outage):
    site = CookieSite()
    site.outage = OUTAGES[outage]
    proof = site.proof()
    assert proof.run().verdict == "inconclusive"
    site.outage = None
    assert proof.run().verdict == "verified_gone"
    assert not site.live


def test_a_bot_check_that_strangers_always_meet_is_not_the_sites_refusal():
    site = CookieSite(logs_out=False)
    site.outage = lambda request: (site.answer if "Cookie" in request.headers else OUTAGES["bot check"])(request)
    proof = site.proof()
    proof.log_out()
    site.outage = OUTAGES["bot check"]
    assert proof.check().verdict == "inconclusive"


def test_a_cookie_that_rotates_is_followed():
    assert CookieSite(rotates=True).proof().run().verdict == "verified_gone"
    proof = CookieSite(rotates=True, logs_out=False).proof()
    assert {proof.run().verdict for _ in range(10)} == {"still_valid"}


@pytest.mark.parametrize(
    "captured", [("rotated-away",), ("first", "Another/2"), ("",)], ids=["stale", "other agent", "jar after logout"]
)
def test_a_credential_that_never_worked_proves_nothing(captured):
    site = CookieSite()
    assert site.proof(site.credential(*captured)).run().verdict == "inconclusive"
    assert site.live


def test_a_mistyped_probe_proves_nothing():
    assert CookieSite().proof(recipe=COOKIE_RECIPE.replace("/me", "/em")).run().verdict == "inconclusive"


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        ("401", "signed_out_status"),
        ('302, signed_out_text = "Log in"', "signed_out_text"),
        ('302, signed_out_location = "/signin"', "signed_out_location"),
    ],
)
def test_a_wrong_signed_out_answer_proves_nothing_and_is_named(answer, key):
    site = CookieSite()
    proof = site.proof(recipe=COOKIE_RECIPE.replace("[302, 403]", answer))
    verdict, detail = proof.run()
    assert verdict == "inconclusive" and not site.live
    assert f"status 302, as it does without a login, but that does not match the recipe's {key}." in detail


@pytest.mark.parametrize("outage", ["503", "time-out", "bot check"])
def test_an_outage_is_not_blamed_on_the_recipe(outage):
    site = CookieSite()
    site.outage = lambda request: (site.answer if "Cookie" in request.headers else OUTAGES[outage])(request)
    proof = site.proof()
    proof.log_out()
    site.outage = OUTAGES[outage]
    assert "not the site's signed-out answer" in proof.check().detail


def test_an_app_shell_proves_nothing():
    site = CookieSite()
    site.outage = lambda request: httpx.Response(200, text="Hello")
    finding = site.proof().run()
    assert finding.verdict == "inconclusive"
    assert "even without a login" in finding.detail


def test_a_bearer_login_is_gone_when_both_tokens_are():
    site = BearerSite(revokes_refresh=True)
    assert site.proof().run().verdict == "verified_gone"
    assert not site.access | site.refresh


def test_a_refresh_token_that_survives_keeps_the_login_valid():
    proof = BearerSite(revokes_refresh=False).proof()
    assert "refresh token still" in proof.run().detail
    assert {proof.run().verdict for _ in range(4)} == {"still_valid"}


@pytest.mark.parametrize("recipe", [BEARER_RECIPE, REFRESH_RECIPE.replace('"/token"', '"/token", field = "typo"')])
def test_a_refresh_token_that_was_not_tried_properly_proves_nothing(recipe):
    assert BearerSite(revokes_refresh=False).proof(recipe=recipe).run().verdict == "inconclusive"


@given(st.booleans(), st.booleans(), st.lists(st.sampled_from([None, None, None, *list(OUTAGES)[:-1]]), max_size=25))
def test_whatever_fails_and_whenever_gone_means_that_nothing_is_live(rotates, logs_out, failures):
    site = CookieSite(rotates=rotates, logs_out=logs_out)
    site.outage = lambda request: OUTAGES.get(failures.pop() if failures else None, site.answer)(request)
    proof = site.proof(recipe=COOKIE_RECIPE.replace("403]", '403], signed_out_location = "/login"'))
    for _ in range(4):
        assert proof.run().verdict != "verified_gone" or not site.live
