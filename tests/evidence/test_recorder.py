import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.async_api import async_playwright

from sessiondesk import AsyncDesk, Desk
from sessiondesk.evidence import SCREEN_SCRIPT
from tests.support.tools import require

pytestmark = pytest.mark.browser


class Wiretap(httpx.HTTPTransport):
    """Notes what leaves the client, and can lose the desk's replies to steps."""

    def __init__(self):
        super().__init__()
        self.sent, self.lose_replies = b"", False

    def handle_request(self, request):
        self.sent += request.content
        response = super().handle_request(request)
        if self.lose_replies and request.url.path.endswith("/steps"):
            raise httpx.ReadError("lost")
        return response


@pytest.fixture(scope="module")
def key(desk_server):
    return desk_server.bootstrap("recorder@example.com", tenant="recorder")


@pytest.fixture
def wire():
    return Wiretap()


@pytest.fixture
def lease(desk_server, key, shop, wire):
    with Desk(desk_server.url, key, transport=wire, retries=0).task("Look at the shop") as task:
        yield task.lease(shop.url, identity="work")


@pytest.fixture
def steps(desk_server, key):
    return lambda task: desk_server.api(key).get(f"/tasks/{task.id}/steps").json()["items"]


def test_a_sign_in_is_recorded_and_its_password_never_leaves_the_process(lease, page, shop, steps, wire):
    with lease.record_page(page, window="main"):
        shop.sign_in(page)
        page.wait_for_load_state()
    page.goto(f"{shop.url}/orders")

    opened, email, password, click, post, home = recorded = steps(lease.task)
    assert [step["kind"] for step in recorded] == ["open", "fill", "fill", "click", "post", "open"]
    assert [step["element"] for step in (email, password, click)] == ["input#email", "input#password", "button#sign-in"]
    assert (opened["url"], opened["status"], opened["screen"]["inputs"]) == (f"{shop.url}/login", 200, 2)
    assert "password" in post["fields"] and post["parent"] == home["parent"] == click["id"]
    assert not any(secret.encode() in wire.sent for secret in shop.secrets())


def test_a_popup_gets_a_window_of_its_own(lease, page, shop, steps):
    shop.add_page("/opener", '<a href="/login?next=secret" target="_blank">Sign in</a>')
    with lease.record_page(page):
        page.goto(f"{shop.url}/opener")
        with page.expect_popup() as popup:
            page.click("a")
        popup.value.wait_for_function(
            "Object.keys(window).some(k => k.startsWith('sessiondesk') && window[k].listening)"
        )
        popup.value.wait_for_load_state()
    windows = {step["url"].removeprefix(shop.url): step["window"] for step in steps(lease.task)}
    assert windows.keys() == {"/opener", "/login"} and len(set(windows.values())) == 2


def test_steps_whose_reply_was_lost_are_sent_again_and_stored_once(lease, page, shop, steps, wire):
    with lease.record_page(page) as recorder:
        wire.lose_replies = True
        page.goto(f"{shop.url}/login")
        page.title()
        recorder.flush()
        wire.lose_replies = False
    assert wire.sent.count(b'"open"') >= 2
    assert [step["kind"] for step in steps(lease.task)] == ["open"]


def distance(one, other):
    return (int(one, 16) ^ int(other, 16)).bit_count()


def test_the_screen_summary_tells_pages_apart_and_holds_no_text(page, shop):
    def screen(path):
        page.goto(shop.url + path)
        return page.evaluate(SCREEN_SCRIPT)

    shop.sign_in(page)
    order, same, similar, other = map(screen, ("/orders/1001", "/orders/1001", "/orders/1002", "/"))
    assert order == same
    assert distance(order["hash"], similar["hash"]) < distance(order["hash"], other["hash"])
    assert all(isinstance(value, int) for name, value in order.items() if name != "hash")


def test_the_async_client_records_an_async_page(desk_server, key, shop, steps):
    async def visit():
        async with async_playwright() as driver, AsyncDesk(desk_server.url, key).task("Look") as task:
            browser = await driver.chromium.launch(executable_path=require("chromium"))
            page, lease = await browser.new_page(), await task.lease(shop.url, identity="work")
            async with lease.record_page(page):
                await page.goto(f"{shop.url}/login")
                await page.fill("#email", shop.email)
            return task

    with ThreadPoolExecutor() as thread:  # This thread's event loop is the blocking Playwright's.
        task = thread.submit(asyncio.run, visit()).result()
    assert [step["kind"] for step in steps(task)] == ["open", "fill"]
