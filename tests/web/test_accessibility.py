"""Every page in real Chromium, judged by axe-core and tried by keyboard. The pages come from the URL map."""

from urllib.parse import urlsplit

import pytest
from django.contrib.staticfiles import finders
from playwright.sync_api import expect

from tests.support.accessibility import ABOUT_LOOKS, NARROW, WIDE, barriers, equip, keyboard_barriers
from tests.support.web import sign_in

pytestmark = [pytest.mark.browser, pytest.mark.interop]


@pytest.fixture
def show(page):
    """Loads a page of the tour with the desk's real styles, scripts and content policy. Polls find nothing new."""
    shown = []

    def answer(route, request):
        if request.is_navigation_request():
            headers = {"Content-Security-Policy": shown[-1].policy}
            route.fulfill(body=shown[-1].html, content_type="text/html; charset=utf-8", headers=headers)
        elif "/static/" in request.url:
            route.fulfill(path=finders.find(urlsplit(request.url).path.removeprefix("/static/")))
        else:
            route.fulfill(status=204)

    def show(toured):
        shown.append(toured)
        page.goto("http://localhost/")

    equip(page.context).route("**", answer)
    return show


def all_barriers(page):
    """Colours depend on the scheme alone and layout on the width alone, so two looks cover the four combinations."""
    first = barriers(page, WIDE, "light", without="#menu")  # The menu has a test of its own.
    return first + barriers(page, NARROW, "dark", rules=ABOUT_LOOKS) + keyboard_barriers(page)


def test_no_page_has_a_barrier(tour, page, show):
    one_of_each_shape, found = {}, []
    for each in tour():
        if one_of_each_shape.setdefault(each.shape, each) is each:
            show(each)
            found += [f"{each.name}: {fault}" for fault in all_barriers(page)]
    assert len(one_of_each_shape) > 80
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("markup", "fault"),
    [
        ("<input>", "label"),
        ('<p><font color="#333">Dim in the dark</font></p>', "dark: color-contrast"),
        (f"<pre>{'wide ' * 20}</pre>", "360 px, dark: it scrolls sideways"),
        ('<button tabindex="-1">Mouse only</button>', "Tab never reaches"),
    ],
)
def test_a_barrier_would_be_noticed(tour, page, show, markup, fault):
    first = next(tour())
    show(first._replace(html=first.html.replace("</main>", f"{markup}</main>")))
    assert fault in "\n".join(all_barriers(page))


@pytest.mark.parametrize("language", ["en", "zh-CN"])
def test_the_menu_works_by_keyboard(tour, page, show, language):
    show(next(each for each in tour(**{"Accept-Language": language}) if each.name == "empty: GET /"))
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    assert barriers(page, WIDE, "dark") + keyboard_barriers(page, "#menu") == []

    page.set_viewport_size(NARROW)
    page.locator("[popovertarget=menu]").press("Enter")
    assert barriers(page, NARROW, "light") + keyboard_barriers(page, "#menu") == []
    page.keyboard.press("Escape")
    expect(page.locator("#menu")).to_be_hidden()


def test_the_pages_of_a_hosted_session_have_no_barrier(hosted, page):
    """They show what a live browser holds, so the walk of the URL map cannot reach them."""
    shop = hosted.shop()
    visit = hosted.visit(shop.url)
    shop.sign_in(visit.page)
    url, session = hosted.desk.server.url, f"/sessions/{visit.session}/"
    equip(page.context)
    sign_in(page, url)
    for path in (f"/approvals/{visit.stopped()}/", session, f"{session}watch/"):
        assert page.goto(url + path).ok
        assert all_barriers(page) == [], path
    page.get_by_role("button", name="Take control").click()
    expect(page.get_by_role("button", name="Hand back")).to_be_visible()
    # Here Tab belongs to the site that is being driven.
    assert barriers(page, WIDE, "light") + barriers(page, NARROW, "dark") == []
