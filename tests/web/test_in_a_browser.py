"""The pages in real Chromium, against the real server."""

import csv
import itertools
import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.desk import PASSWORD
from tests.support.web import sign_in

pytestmark = pytest.mark.browser

EMAIL = "two-tenants@example.com"
SITES = (f"https://site-{number}.example" for number in itertools.count())

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def desk(desk_server):
    """One admin of two tenants, with a session in each."""
    agents = {slug: desk_server.api(desk_server.bootstrap(EMAIL, slug, "admin")) for slug in ("alpha", "beta")}

    def lease(slug="alpha", site=None):
        site, agent = site or next(SITES), agents[slug]
        task = agent.post("/tasks", json={"title": f"Work for {slug}"}).json()["id"]
        body = {"site": site, "identity": "work", "may": ["place_order"]}
        return agent.post(f"/tasks/{task}/leases", json=body).json() | {"host": site.removeprefix("https://")}

    for slug in agents:
        lease(slug, f"https://{slug}-only.example")
    return SimpleNamespace(url=desk_server.url, api=desk_server.api, lease=lease)


@pytest.fixture
def tab(page, desk):
    """Signed in to alpha. A script error or a breach of the content policy fails the test."""
    faults = []
    page.context.on("weberror", lambda error: faults.append(error.error.message))
    page.context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    yield sign_in(page, desk.url, EMAIL)
    assert faults == []


def badge(tenant, state):
    return f"Current tenant: {tenant} | user: {EMAIL} | environment: sandbox | state: {state}"


def statuses_in_accessibility_tree(page):
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    names = {node["nodeId"]: node.get("name", {}).get("value") for node in nodes}
    found = [node for node in nodes if not node["ignored"] and node["role"]["value"] == "status"]
    return [[names[child] for child in node["childIds"]] for node in found]


def expect_badge(page, tenant, state):
    expect(page.get_by_role("status")).to_have_text(badge(tenant, state))
    expect(page.get_by_role("status")).to_be_in_viewport(ratio=1)
    assert statuses_in_accessibility_tree(page) == [[badge(tenant, state)]]


def switch_in_another_tab(tab, desk):
    other = tab.context.new_page()
    other.goto(f"{desk.url}/tenants/")
    other.get_by_role("button", name="Switch to beta").click()
    expect(other.get_by_role("alert")).to_have_text("Switched from alpha to beta.")
    expect_badge(other, "beta", "ready")


def export(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    with open(download.value.path(), encoding="utf-8-sig") as file:
        return download.value.suggested_filename, list(csv.DictReader(file))


def test_the_tenant_mix_up(tab, desk):
    tab.goto(f"{desk.url}/all-sessions/")
    expect_badge(tab, "alpha", "ready")
    name, rows = export(tab)
    assert (name.split("-")[0], {row["task"] for row in rows}) == ("alpha", {"Work for alpha"})

    switch_in_another_tab(tab, desk)
    with tab.expect_response(re.compile("/export/")) as reply:
        tab.get_by_role("link", name="Export CSV").click()
    assert reply.value.status == 409
    expect(tab.get_by_role("main")).to_contain_text("opened in alpha, but your current tenant is now beta")
    expect_badge(tab, "beta", "stale")

    tab.wait_for_url("**/all-sessions/")
    tab.reload()
    expect_badge(tab, "beta", "ready")
    name, rows = export(tab)
    assert name.startswith("beta-")
    assert [(row["tenant"], row["site"]) for row in rows] == [("beta", "https://beta-only.example")]


def test_an_old_tab_goes_stale_and_keeps_its_own_rows(tab, desk):
    switch_in_another_tab(tab, desk)
    expect_badge(tab, "alpha", "stale")
    expect(tab.get_by_role("alert")).to_contain_text("your current tenant is now beta")
    expect(tab.get_by_role("main")).to_contain_text("alpha-only.example")
    expect(tab.get_by_role("main")).not_to_contain_text("beta-only.example")


@pytest.mark.parametrize(
    ("path", "button", "state", "busy"),
    [("/tenants/", "Switch to beta", "switching", "Switching…"), ("/settings/", "Save", "loading", "Working…")],
)
def test_the_badge_and_the_button_say_when_the_page_is_busy(tab, desk, path, button, state, busy):
    tab.goto(desk.url + path)
    # A 204 leaves the browser on the page, as it is while a real reply is on its way.
    tab.route(f"**{path}", lambda route: route.fulfill(status=204))
    tab.get_by_role("button", name=button).click()
    expect_badge(tab, "alpha", state)
    expect(tab.get_by_role("button", name=busy)).to_be_disabled()


def test_a_page_whose_login_has_ended_says_so_and_comes_back_after_sign_in(tab, desk):
    tab.goto(f"{desk.url}/history/")
    tab.route(re.compile("/accounts/login/"), lambda route: route.fulfill(status=204), times=1)
    with tab.expect_request(re.compile("/accounts/login/")) as detour:
        tab.context.clear_cookies()
    expect_badge(tab, "alpha", "signed out")

    tab.goto(detour.value.url)
    tab.get_by_label("Email").fill(EMAIL)
    tab.get_by_label("Password").fill(PASSWORD)
    tab.keyboard.press("Enter")
    expect(tab).to_have_url(f"{desk.url}/history/")


def test_a_page_that_cannot_reach_the_desk_is_not_ready(tab):
    tab.context.set_offline(True)
    expect_badge(tab, "alpha", "loading")
    expect(tab.get_by_role("alert")).to_contain_text("not answering")
    tab.context.set_offline(False)
    expect_badge(tab, "alpha", "ready")


def test_sessions_appear_without_taking_focus_or_scroll_and_one_is_ended(tab, desk):
    tab.set_viewport_size({"width": 360, "height": 400})
    first = desk.lease()
    end = tab.get_by_role("row", name=first["host"]).get_by_role("link", name="End")
    end.focus()
    place = end.bounding_box()
    expect(tab.get_by_role("row", name=desk.lease()["host"])).to_be_attached()
    expect(end).to_be_focused()
    assert end.bounding_box()["y"] == pytest.approx(place["y"], abs=2)
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    expect_badge(tab, "alpha", "ready")

    tab.keyboard.press("Enter")
    tab.get_by_role("button", name="End session").click()
    expect(tab.get_by_role("heading", name="Ended on the desk")).to_be_visible()
    assert desk.api(first["token"]).get("/whoami").status_code == 401


def test_a_poll_waits_while_text_is_selected(tab, desk):
    tab.get_by_role("link", name="alpha-only.example").select_text()
    row = tab.get_by_role("row", name=desk.lease()["host"])
    for _ in range(2):  # The second is asked for only after the first has been dealt with.
        with tab.expect_response(lambda reply: reply.url == f"{desk.url}/" and reply.status == 200):
            pass
    assert (tab.evaluate("String(getSelection())"), row.count()) == ("alpha-only.example", 0)
    tab.evaluate("getSelection().removeAllRanges()")
    expect(row).to_be_visible()


def test_a_new_approval_shows_in_the_title_and_notifies_those_who_asked(tab, desk):
    tab.add_init_script(
        "window.shown = []; window.Notification = class { static permission = 'granted';"
        "static requestPermission = async () => 'granted'; constructor(text) { shown.push(text) } }"
    )
    tab.goto(f"{desk.url}/preferences/")
    tab.get_by_role("button", name="Notify me in this browser").click()
    lease = desk.lease()
    api = desk.api(lease["token"])
    order = {"kind": "place_order", "url": f"https://{lease['host']}/buy", "object": "cart"}
    api.post("/actions", json=order | {"context": api.get("/whoami").json()["context"]}).raise_for_status()
    expect(tab).to_have_title("(1) Preferences · Session Desk")
    assert tab.evaluate("shown") == ["An agent is waiting for your approval"]


def test_the_menu_counts_open_manual_flows(tab, desk):
    lease, count = desk.lease(), tab.get_by_role("link", name="Manual flows").locator(".count")
    change = {"kind": "change_password", "url": f"https://{lease['host']}/password"}
    denials = [desk.api(lease["token"]).post("/actions", json=change).json() for _ in range(2)]
    expect(count).to_have_text("1")
    tab.goto(denials[0]["handover_url"])
    assert count.text_content() == "1"
    tab.get_by_role("button", name="Dismiss").click()
    expect(count).to_be_hidden()


def test_the_menu_and_a_bulk_revoke_work_without_javascript(browser, desk):
    lease = desk.lease()
    with browser.new_context(java_script_enabled=False, viewport={"width": 360, "height": 700}) as context:
        page = sign_in(context.new_page(), desk.url, EMAIL)
        page.get_by_role("button", name="Menu").click()
        page.get_by_role("link", name="All sessions").click()
        page.get_by_role("checkbox", name=lease["host"]).check()
        page.get_by_role("button", name="End selected").click()
        page.get_by_role("button", name="End 1 session").click()
        expect(page.get_by_role("alert")).to_contain_text("Ended 1 session")
    assert desk.api(lease["token"]).get("/whoami").status_code == 401
