"""A real browser signs in to real applications; the proof then works from what the browser held."""

import pytest

from sessiondesk.proof import Credential, Proof, Site

pytestmark = pytest.mark.browser


def signed_in(site, page):
    site.fill_in(page)
    site.submit(page)
    site.wait_until_signed_in(page)
    return Credential.from_storage_state(page.context.storage_state(), user_agent=page.evaluate("navigator.userAgent"))


def prove(site, credential, **logout):
    recipe = site.recipe
    recipe["logout"] |= logout
    return Proof(Site(site.url, recipe), credential).run()


def test_django_admin_is_gone_with_the_smallest_recipe(django_admin, page):
    assert prove(django_admin, signed_in(django_admin, page)).verdict == "verified_gone"
    page.reload()
    assert "/admin/login/" in page.url


def test_closing_the_browser_ends_nothing(django_admin, page):
    credential = signed_in(django_admin, page)
    page.context.close()
    assert Proof(Site(django_admin.url, django_admin.recipe), credential).check().verdict == "still_valid"


@pytest.mark.parametrize(
    ("logout", "status"), [({"method": "GET"}, 405), ({"csrf": {"field": "absent"}}, 403)], ids=["GET", "no CSRF"]
)
def test_django_admin_ignores_a_careless_logout(django_admin, page, logout, status):
    finding = prove(django_admin, signed_in(django_admin, page), **logout)
    assert finding.verdict == "still_valid"
    assert f"status {status}" in finding.detail


def test_a_recipe_can_name_the_csrf_cookie_and_header(django_admin, page):
    csrf = {"cookie": "csrftoken", "header": "X-CSRFToken"}
    assert prove(django_admin, signed_in(django_admin, page), csrf=csrf).verdict == "verified_gone"


def test_a_signed_cookie_outlives_logout(signed_cookie_site, page):
    finding = prove(signed_cookie_site, signed_in(signed_cookie_site, page))
    assert finding == ("still_valid", "The site still accepts the old login. The logout request got status 200.")


@pytest.mark.interop
def test_dokuwiki_accepts_the_old_cookie_even_after_its_own_logout_link(dokuwiki, page):
    """The control for the next test. One cookie holds the password, encrypted with the PHP session's id.

    Logout keeps that id. So the first cookie alone looks dead, and with the session's it signs straight back in.
    """
    signed_in(dokuwiki, page)
    cookies = page.context.cookies()
    page.goto(dokuwiki.url + page.get_attribute("a[href*='do=logout']", "href"))
    assert "Logged in as" not in page.content()

    def accepted(replayed):
        page.context.clear_cookies()
        page.context.add_cookies(replayed)
        page.goto(f"{dokuwiki.url}/doku.php?id=start")
        return "Logged in as" in page.content()

    assert not accepted([cookie for cookie in cookies if cookie["name"] != "DokuWiki"])
    assert accepted(cookies)


@pytest.mark.interop
def test_dokuwiki_is_logged_out_of_and_found_still_valid(dokuwiki, page):
    # It redirects only when the logout carried the right token.
    finding = prove(dokuwiki, signed_in(dokuwiki, page))
    assert finding == ("still_valid", "The site still accepts the old login. The logout request got status 302.")


@pytest.mark.interop
@pytest.mark.parametrize(("remembered", "verdict"), [(False, "verified_gone"), (True, "still_valid")])
def test_the_manuals_lines_end_a_dokuwiki_login_unless_it_is_remembered(mended_dokuwiki, page, remembered, verdict):
    if remembered:
        page.add_init_script("addEventListener('submit', ({target}) => { target.r.checked = true }, true)")
    assert prove(mended_dokuwiki, signed_in(mended_dokuwiki, page)).verdict == verdict
