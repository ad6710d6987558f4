"""Playwright calls that depend on the host passing messages on whole, in order and unprompted."""

import pytest

from tests.host.raw import raw_agent

pytestmark = pytest.mark.browser


@pytest.fixture
def page(hosted):
    shop = hosted.shop()
    page = hosted.visit(shop.url).sign_in(shop).page
    page.goto(f"{shop.url}/account")
    return page


def test_network_events_arrive_in_order_with_nothing_behind_them(page):
    heard = []
    for event in ("request", "response", "requestfinished"):
        page.on(event, lambda subject, event=event: subject.url.endswith("/api/me") and heard.append(event))
    with page.expect_request_finished(lambda request: request.url.endswith("/api/me")) as finished:
        page.evaluate("void setTimeout(() => fetch('/api/me').then((reply) => reply.text()), 100)")
    assert heard == ["request", "response", "requestfinished"]
    assert "a-company" in finished.value.response().text()
    assert "cookie" not in finished.value.all_headers()


def test_a_routed_request_keeps_the_login_that_the_agent_cannot_see(page):
    seen = {}
    page.route("**/account", lambda route: seen.update(route.request.headers) or route.continue_(headers=seen))
    assert "Signed in as" in page.reload().text()
    assert seen and "cookie" not in seen


def test_large_and_odd_text_comes_back_unchanged(page):
    for text in ("订" * 1_000_000, "a\0b\u2028😀\uffff", "half \ud83d"):
        assert page.evaluate("text => text", text) == text


def test_the_agent_answers_its_own_dialog(page):
    page.once("dialog", lambda dialog: dialog.accept(f"{dialog.message}!"))
    assert page.evaluate("prompt('你好')") == "你好!"


def test_closing_the_browser_is_answered_and_ends_only_that_connection(hosted):
    _, lease = hosted.lease(hosted.shop().url)
    for _ in range(2):
        with raw_agent(lease) as agent:
            assert agent.windows()
            assert agent.send("Browser.close") == {}
