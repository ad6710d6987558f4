"""The watch page and its WebSocket, against a running desk."""

import json

import httpx
import pytest
from playwright.sync_api import expect
from websockets import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support.accessibility import NARROW, WIDE, barriers, equip
from tests.support.person import WebPerson
from tests.support.take_over import PHONE, driver_in
from tests.support.tools import eventually

pytestmark = pytest.mark.browser

FORM = """<!doctype html><form action="/sent">
  <input name="words" style="background: lime; height: 50px">
  <select name="size" style="background: red; height: 50px; width: 100px">
    <option>small<option style="background: blue; height: 40px">large</select>
  <div style="height: 900px"></div>
  <button style="background: cyan; padding: 40px"
    onclick="words.value += prompt('And your name?')">Send</button></form>"""


def socket_of(http, session, mode="watch", *, origin=None):
    url = str(http.base_url).rstrip("/")
    context = http.get("/api/v1/whoami").json().get("context", "")
    cookies = "; ".join(f"{name}={value}" for name, value in http.cookies.items())
    address = f"ws{url.removeprefix('http')}/sessions/{session}/watch/?mode={mode}&context={context}"
    return connect(address, origin=origin or url, additional_headers={"Cookie": cookies}, proxy=None)


def closing_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            socket.recv(30)
    return closed.value.rcvd.code


def test_each_window_is_shown_live_and_watching_changes_nothing(hosted, shop, driver):
    shop.add_page("/plain", '<body style="background: red" onclick="fetch(`/clicked`)">')
    first, second = (hosted.visit(shop.url, mode="shared", title=title) for title in ("Buy paper", "Buy pens"))
    first.page.goto(f"{shop.url}/plain")
    second.page.goto(f"{shop.url}/plain")
    driver.watch(first.session)
    small = driver.page.get_by_role("button", name="Buy paper")
    small.click()
    driver.click("red")
    driver.page.evaluate("remote.act({type: 'go', url: `${document.getElementById('origin').textContent}/clicked`})")

    first.page.evaluate("document.body.style.background = 'lime'")
    second.page.evaluate("document.body.style.background = 'blue'")
    driver.sees("lime")
    driver.sees("blue", driver.page.get_by_role("button", name="Buy pens").locator("canvas"))
    assert not shop.received("GET /clicked")

    hosted.person.end(first.session)
    expect(driver.page.locator("#receipt")).to_be_visible()


def test_keys_lists_dialogs_and_other_scripts(hosted, shop, driver):
    shop.add_page("/form", FORM)
    shop.add_page("/sent", "Thank you")
    agent = hosted.visit(shop.url)
    agent.page.goto(f"{shop.url}/form")
    driver.watch(agent.session).take_control("/form").click("lime")
    driver.type("wrong")
    driver.press("Control+a")
    driver.type("A-b.cX")
    driver.press("Backspace")
    driver.page.keyboard.insert_text("密码 é")
    driver.click("red")
    driver.click("blue")
    driver.scroll_to("cyan").click("cyan")
    driver.page.get_by_role("textbox", name="And your name?").fill("!")
    driver.page.get_by_role("button", name="OK").click()
    assert eventually(lambda: shop.received("GET /sent"))[0].query == {"words": "A-b.c密码 é!", "size": "large"}

    driver.at("/sent").page.get_by_role("button", name="Back", exact=True).click()
    driver.at("/form")


def test_a_phones_keyboard_composes_and_a_finger_scrolls(hosted, shop, browser):
    shop.add_page("/form", FORM.replace("prompt('And your name?')", "''"))
    agent = hosted.visit(shop.url)
    agent.page.goto(f"{shop.url}/form")
    with driver_in(browser, hosted.desk.server.url, **PHONE) as phone:
        phone.watch(agent.session).take_control("/form").click("lime")
        phone.type("")
        device = phone.page.context.new_cdp_session(phone.page)
        for word in ("h", "hel", "he"):
            device.send(
                "Input.imeSetComposition", {"text": word, "selectionStart": len(word), "selectionEnd": len(word)}
            )
        device.send("Input.insertText", {"text": "help!"})
        phone.page.evaluate("document.execCommand('delete')")

        phone.screen.scroll_into_view_if_needed()
        box = phone.screen.bounding_box()
        for _ in range(4):
            for kind, down in [("touchStart", 0.9), ("touchMove", 0.5), ("touchMove", 0.2), ("touchEnd", 0.2)]:
                point = {"x": box["x"] + 300, "y": box["y"] + box["height"] * down}
                device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        eventually(lambda: phone.click("cyan") or shop.received("GET /sent"))
    assert shop.received("GET /sent")[0].query["words"] == "help"


def test_a_closed_tab_keeps_the_persons_place_and_signing_out_gives_the_browser_back(hosted, shop, driver):
    agent = hosted.visit(shop.url)
    agent.page.goto(f"{shop.url}/login")
    request = agent.lease.request_sign_in(wait=False)
    driver.watch(agent.session).take_control("/login").click("lime")
    driver.type(shop.password)
    driver.page.goto(driver.url)
    driver.page.get_by_role("link", name="Review").click()
    driver.take_control("/login").click("red")
    driver.type(f"{shop.email}x")
    driver.press("Backspace")
    driver.press("Enter")
    driver.at("/").open(f"{shop.url}/login")
    driver.at("/login").click("lime")
    driver.type("half a password")

    other_tab = driver.page.context.new_page()
    other_tab.goto(f"{driver.url}/accounts/logout/")
    other_tab.get_by_role("main").get_by_role("button").click()
    driver.page.wait_for_url("**/accounts/login/**")
    agent.page.wait_for_url(f"{shop.url}/login")
    expect(agent.page.locator("#password")).to_have_value("")
    request.refresh()
    assert request.state == "awaiting_approval"


def test_the_socket_opens_only_for_the_person_on_the_desks_own_page(hosted, shop):
    session, server = hosted.visit(shop.url).session, hosted.desk.server
    with socket_of(hosted.person.http, session) as own:
        assert len(json.loads(own.recv(30))["windows"]) == 1
    with pytest.raises(InvalidStatus), socket_of(hosted.person.http, session, origin=shop.url):
        pass

    others = [httpx.Client(base_url=server.url, follow_redirects=True) for _ in range(2)]
    others[0].get(server.api(hosted.desk.key).post("/read-only-link").json()["link"])
    assert others[0].get(f"/sessions/{session}/").status_code == 200
    for role in ("admin", "auditor"):
        server.bootstrap(f"{role}@example.com", role=role)
        others.append(WebPerson(server.url, f"{role}@example.com").http)
    for http, mode in [*((each, "watch") for each in others), (hosted.person.http, "drive")]:
        with socket_of(http, session, mode) as refused, pytest.raises(ConnectionClosed):
            refused.recv(30)


def test_control_moves_to_another_device_and_bad_input_is_dropped(hosted, shop):
    session, laptop, phone = hosted.visit(shop.url).session, hosted.person, WebPerson(hosted.desk.server.url)
    laptop.submit(f"/sessions/{session}/watch/", step="take")
    with socket_of(laptop.http, session, "drive") as socket:
        texts = (json.loads(each) for each in socket if isinstance(each, str))
        window = next(each for each in texts if each["windows"] and each["windows"][0]["path"])["windows"][0]["id"]
        gestures = [
            {"type": "key", "key": ["Enter"]},
            {"type": "press", "x": "left", "y": None},
            {"type": "size", "width": 10**400, "height": -1},
            {"type": "go", "url": "javascript:fetch('/ran')"},
            {"type": "go", "url": f"{shop.url}/arrived"},
        ]
        for text in ("{", "[]", "null", *(json.dumps(each | {"window": window}) for each in gestures)):
            socket.send(text)
        eventually(lambda: shop.received("GET /arrived"))
        assert not shop.received("GET /ran")

        phone.submit(f"/sessions/{session}/watch/", step="take")
        assert closing_code(socket) == 4000
    assert "on another device" in laptop.http.get(f"/sessions/{session}/watch/").text


def test_the_pages_pass_axe(hosted, shop, driver):
    equip(driver.page.context)
    agent = hosted.visit(shop.url)
    agent.context.new_page().goto(f"{shop.url}/login")
    steps = [
        lambda: driver.page.goto(agent.lease.request_sign_in("It wants a code.", wait=False).approval_url),
        lambda: driver.watch(agent.session).at("/login"),
        lambda: driver.take_control("/login"),
    ]
    for step in steps:
        step()
        assert barriers(driver.page, NARROW, "dark") + barriers(driver.page, WIDE, "light") == []
