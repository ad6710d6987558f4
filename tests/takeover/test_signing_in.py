"""A person signs in to the demo shop for their agent. The shop's own log is the judge."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from threading import Thread
from types import SimpleNamespace

import pytest
from mcp import StdioServerParameters
from playwright.sync_api import Error, expect
from websockets.sync.client import connect
from websockets.sync.server import serve

from sessiondesk import AsyncDesk
from sessiondesk.errors import Rejected
from tests.client.model import connected_to
from tests.support.hosted import Visit
from tests.support.server import SESSIONDESK
from tests.support.take_over import PHONE, driver_in, paint_fields
from tests.support.tools import eventually

pytestmark = pytest.mark.browser


@contextmanager
def overheard(cdp_url):
    """Another address for the lease, and every message that the host sends to whoever uses it."""
    heard = []

    def pass_on(agent):
        def inward():
            for message in agent:
                host.send(message)
            host.close()

        with connect(cdp_url, proxy=None, max_size=None) as host:
            Thread(target=inward, daemon=True).start()
            for message in host:
                heard.append(message)
                agent.send(message)

    with serve(pass_on, "127.0.0.1", 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}", heard


def files_holding(desk, secrets):
    files = [path for folder in (desk.server.folder, desk.temporary) for path in folder.rglob("*") if path.is_file()]
    assert {".sqlite3", ".log"} <= {path.suffix for path in files}
    spellings = [secret.encode(encoding) for secret in secrets for encoding in ("utf-8", "utf-16-le")]
    return [path for path in files if any(spelling in path.read_bytes() for spelling in spellings)]


def answer(driver, request):
    driver.page.goto(request.approval_url)
    return driver.take_control("/login")


def sign_in(driver, shop, email):
    driver.click("red")
    driver.type(email)
    driver.click("lime")
    driver.type(shop.password)
    driver.press("Enter")


@pytest.mark.parametrize("tls", [False, True], ids=["http", "https"])
def test_a_person_signs_in_with_password_and_code_and_the_agent_carries_on(hosted, driver, playwright, tls):
    shop = paint_fields(hosted.shop(tls=tls))
    task, lease = hosted.lease(shop.url)
    with overheard(lease.cdp_url) as (address, heard), ThreadPoolExecutor() as pool:
        agent = Visit(hosted.desk, playwright, task, SimpleNamespace(cdp_url=address, session=lease.session))
        agent.page.goto(f"{shop.url}/login")
        waiting = pool.submit(lease.request_sign_in, "The shop wants a one-time code.", timeout=60)

        eventually(hosted.person.waiting)
        driver.page.goto(driver.url)
        driver.page.get_by_role("link", name="Review").click()
        expect(driver.page.get_by_text("The shop wants a one-time code.")).to_be_visible()
        sign_in(driver.take_control("/login"), shop, shop.email_with_code)
        driver.at("/login/code").click("blue")
        driver.paste(code := shop.code())
        with pytest.raises(Error, match="taken control"):
            agent.page.goto(f"{shop.url}/account")
        driver.press("Enter")
        driver.at("/")
        assert not waiting.done()
        driver.hand_back()

        request = waiting.result(60)
        assert request.state == "succeeded"
        expect(agent.badge()).to_contain_text("Current tenant: a-company")
        assert agent.page.url == f"{shop.url}/"
        agent.page.goto(f"{shop.url}/checkout?sku=paper")
        agent.approved(lambda: agent.page.click("#buy"))
        agent.page.wait_for_selector("#placed")
        agent.browser.close()

    assert [(write.kind, write.email) for write in shop.writes()] == [
        ("sign_in", shop.email_with_code),
        ("place_order", shop.email_with_code),
    ]
    told = "".join(heard) + repr(dict(request.reply))
    assert "/checkout" in told
    assert [secret for secret in (shop.password, f"={code}", f'"{code}', "/login/code") if secret in told] == []
    assert files_holding(hosted.desk, [shop.password, "/login/code"]) == []
    hosted.person.end(lease.session.id)
    assert hosted.desk.verdict(lease.session.id) == "verified_gone"
    assert files_holding(hosted.desk, [shop.password, code]) == []


def test_on_a_phone_and_a_later_task_finds_the_shared_login(hosted, shop, browser, playwright):
    task, lease = hosted.lease(shop.url, mode="shared")
    request = lease.request_sign_in(wait=False)
    with driver_in(browser, hosted.desk.server.url, **PHONE) as phone:
        sign_in(answer(phone, request), shop, shop.email)
        phone.at("/")
        assert phone.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        phone.hand_back()
    request.wait(60)
    with closing(playwright.chromium.connect_over_cdp(lease.cdp_url)) as first:
        assert first.contexts[0].pages[0].url == f"{shop.url}/"
    task.finish()

    later = hosted.visit(shop.url, mode="shared", title="Check last month's orders")
    later.page.goto(f"{shop.url}/account")
    expect(later.page.get_by_text("Signed in as")).to_be_visible()
    assert later.session == lease.session.id and len(shop.writes("sign_in")) == 1


@pytest.mark.parametrize("height", [640, 740])
def test_on_a_small_phone_the_typing_box_is_clear_of_the_badge(hosted, shop, browser, height):
    request = hosted.lease(shop.url)[1].request_sign_in(wait=False)
    with driver_in(browser, hosted.desk.server.url, **PHONE | {"viewport": {"width": 360, "height": height}}) as phone:
        answer(phone, request)
        eventually(lambda: 200 < phone.screen.evaluate("screen => screen.width") < 360)
        box, badge = (phone.page.locator(name).bounding_box() for name in (".typing", ".badge"))
        assert box["y"] + box["height"] <= badge["y"]


def test_the_async_client_waits_for_the_person_and_hears_a_refusal(hosted, shop):
    async def ask():
        async with AsyncDesk(hosted.desk.server.url, hosted.desk.key).task("Read the invoices") as task:
            lease = await task.lease(shop.url, identity="work", hosted=True)
            with pytest.raises(Rejected, match="Not today"):
                await lease.request_sign_in(on_wait=lambda asked: hosted.person.reject(asked.id, "Not today"))

            def take_and_hand_back(asked):
                for step in ("take", "done"):
                    hosted.person.submit(f"/sessions/{lease.session.id}/watch/", step=step)

            return (await lease.request_sign_in(on_wait=take_and_hand_back, timeout=60)).state

    with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop.
        assert pool.submit(asyncio.run, ask()).result() == "succeeded"


def test_a_model_asks_through_mcp(hosted, shop, driver):
    env = {"SESSIONDESK_URL": hosted.desk.server.url, "SESSIONDESK_KEY": hosted.desk.key}
    with connected_to(StdioServerParameters(command=SESSIONDESK, args=["mcp"], env=env)) as model:
        _, reported = model.open(shop.url, "personal")
        assert "hosted" in model.call("request_sign_in", lease_id=reported, refused=True)["next"]

        task, lease = model.open(shop.url, "work", hosted=True)
        asked = model.call("request_sign_in", lease_id=lease, reason="I have no password.")
        sign_in(answer(driver, SimpleNamespace(**asked)), shop, shop.email)
        driver.at("/")
        assert "Do not act yet" in model.call("wait_for_action", action_id=asked["action_id"], seconds=0)["next"]
        driver.hand_back()
        assert "Carry on" in model.call("wait_for_action", action_id=asked["action_id"])["next"]
        assert model.call("whoami", lease_id=lease)["site_tenant"] == "a-company"
        model.call("finish_task", task_id=task, outcome="succeeded")
    assert shop.password not in model.transcript


def test_the_person_orders_unasked_but_cannot_change_the_password(hosted, shop, driver):
    def with_marks(request):
        response = shop.answer_as_usual(request)
        response.body += "<style>#current { background: red } #reference { background: lime }</style>"
        return response

    shop.overrides |= {"GET /account/password": with_marks, "GET /checkout": with_marks}
    agent = hosted.visit(shop.url).sign_in(shop)
    agent.page.goto(f"{shop.url}/checkout?sku=paper")
    driver.watch(agent.session).take_control("/checkout").scroll_to("lime").click("lime")
    driver.press("Enter")
    eventually(lambda: shop.writes("place_order"))

    driver.open(f"{shop.url}/account/password")
    driver.at("/account/password").click("red")
    driver.type(shop.password)
    driver.press("Tab")
    driver.type("another-password-91")
    driver.press("Enter")
    expect(driver.page.get_by_text("Do it in your own.")).to_be_visible()
    assert not shop.received("POST /account/password")
    assert hosted.person.waiting() == []

    driver.hand_back()
    agent.page.wait_for_url("**/account/password")
    assert eventually(lambda: agent.desk.person.http.get("/audit/").text.count("change denied"))


def test_a_session_that_never_signed_in_ends_quietly(hosted, shop):
    agent = hosted.visit(shop.url)
    shop.sign_in(agent.page)
    agent.stopped()
    hosted.person.end(agent.session)

    assert hosted.desk.verdict(agent.session) == "unverifiable"
    receipt = hosted.person.http.get(f"/sessions/{agent.session}/").text
    assert "never sent the site a sign-in" in receipt and "Next check" not in receipt and 'id="alerts"' not in receipt


def test_a_login_that_the_probe_cannot_see_is_still_in_doubt(hosted, shop):
    agent = hosted.visit(shop.url).sign_in(shop)
    shop.store.logins.clear()
    hosted.person.end(agent.session)
    assert hosted.desk.verdict(agent.session) == "inconclusive"
