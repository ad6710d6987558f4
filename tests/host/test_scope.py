"""What a lease's CDP address reaches, and what it does not."""

import json
from urllib.parse import quote

import httpx
import pytest
from playwright.sync_api import Error, expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from demo.shop.server import Server
from demo.shop.web import Response
from sessiondesk.host.options import as_http
from tests.host.raw import raw_agent
from tests.support.hosted import over_http_and_https
from tests.support.tools import eventually

pytestmark = pytest.mark.browser


@over_http_and_https
def test_six_windows_on_a_shared_login_are_each_their_own_tasks(hosted, tls):
    shop = hosted.shop(tls=tls)
    visits = [hosted.visit(shop.url, mode="shared", title=f"Task {number}") for number in range(3)]
    visits[0].sign_in(shop)
    for number, visit in enumerate(visits):
        visit.page.goto(f"{shop.url}/orders/1001")
        with visit.page.expect_popup() as popup:
            visit.page.evaluate("() => { open('/orders/1002', '_blank', 'noopener') }")
        for page in (visit.page, popup.value):
            page.fill("#note", f"From task {number}")
            page.click("#save")
            assert f"Task {number}" in hosted.person.http.get(f"/approvals/{visit.stopped(page)}/").text

    api = hosted.desk.server.api(hosted.desk.key)

    def windows_that_wrote(visit):
        steps = api.get(f"/tasks/{visit.task.id}/steps").json()["items"]
        return {step["window"] for step in steps if step["kind"] == "request" and step["url"].endswith("/edit")}

    eventually(lambda: all(len(windows_that_wrote(visit)) == 2 for visit in visits))
    for visit in visits:
        with raw_agent(visit.lease) as agent:
            assert set(agent.windows()) == windows_that_wrote(visit)
    assert [len(visit.context.pages) for visit in visits] == [2, 2, 2]
    assert len({visit.session for visit in visits}) == len(shop.writes("sign_in")) == 1

    visits[1].task.finish("succeeded")
    with pytest.raises(Error):
        eventually(lambda: visits[1].page.title() is None)
    visits[2].page.goto(f"{shop.url}/account")
    expect(visits[2].page.get_by_text("Signed in as")).to_be_visible()


@over_http_and_https
def test_a_lease_reaches_no_other_window_cookie_file_or_context(hosted, tmp_path, tls):
    shop = hosted.shop(tls=tls)
    first = hosted.visit(shop.url, mode="shared").sign_in(shop)
    (private := tmp_path / "private.txt").write_text("not for agents")
    with raw_agent(first.lease) as owner, raw_agent(hosted.lease(shop.url, mode="shared")[1]) as agent:
        [theirs], their_session, own = owner.windows(), owner.attach(), agent.attach()
        agent.send("Target.setDiscoverTargets", discover=True)
        agent.send("Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=False, flatten=True)
        browser = agent.send("Target.attachToBrowserTarget")["sessionId"]
        attempts = [
            *((f"Target.{verb}Target", {"targetId": theirs}) for verb in ("attachTo", "close", "activate")),
            ("Target.getTargetInfo", {"targetId": theirs}),
            ("Target.detachFromTarget", {"sessionId": their_session}),
            ("Target.sendMessageToTarget", {"sessionId": own, "message": "{}"}),
            ("Target.createBrowserContext", {}),
            *(("Target.createTarget", {"url": url}) for url in (private.as_uri(), "chrome://version")),
            *(("Page.navigate", {"url": url}) for url in (private.as_uri(), f"view-source:{private.as_uri()}")),
            *((name, {}) for name in ("Storage.getCookies", "Network.getCookies", "Network.getAllCookies")),
            ("DOM.setFileInputFiles", {"files": [str(private)], "nodeId": 1}),
            ("Input.dispatchDragEvent", {"type": "drop", "x": 1, "y": 1, "data": {"files": [str(private)]}}),
            ("Security.setIgnoreCertificateErrors", {"ignore": True}),
        ]
        for session in (None, own, browser):
            assert all(agent.send(method, session, **params).get("code") == -32000 for method, params in attempts)
        assert "code" in agent.send("Runtime.evaluate", their_session, expression="1")
        assert "code" in agent.send("Fetch.enable") and "code" in agent.send("Fetch.disable", browser)

        agent.send("Network.enable", own)
        agent.send("Fetch.enable", own, patterns=[{"urlPattern": "*/api/me"}])
        agent.send("Page.navigate", own, url=f"{shop.url}/account")
        agent.send("Runtime.evaluate", own, expression="void fetch('/api/me')")
        wanted = {"Network.requestWillBeSentExtraInfo", "Fetch.requestPaused"}
        eventually(lambda: agent.windows() and wanted <= {message.get("method") for message in agent.heard})
        heard = json.dumps(agent.heard)
        assert theirs not in heard and not any(secret in heard for secret in shop.secrets())
    eventually(lambda: "reached for another" in hosted.person.http.get(f"/sessions/{first.session}/").text)


@over_http_and_https
def test_the_browser_reaches_neither_the_desk_nor_an_unregistered_local_server(hosted, tls):
    arrived, certificate = [], hosted.desk.certificate if tls else None
    with Server(lambda request: arrived.append(request) or Response("Private"), tls=certificate) as private:
        desk, (_, lease) = hosted.desk.server.url, hosted.lease(private.url)
        own_port = as_http(lease.cdp_url).partition("/cdp")[0]
        by_name = [url.replace("127.0.0.1", "localhost") for url in (desk, own_port)]
        shop = hosted.shop(tls=tls, recipe=f"extra_origins = {json.dumps([desk, own_port, *by_name])}")
        page = hosted.visit(shop.url).page
        for url in (desk, own_port, *by_name, private.url):
            with pytest.raises(Error, match="once an admin has registered it"):
                page.context.new_page().goto(url)
        with raw_agent(lease) as agent:  # Naming a site is not registering it.
            assert "ERR_SOCKS" in agent.send("Page.navigate", agent.attach(), url=private.url)["errorText"]
        assert page.goto(shop.url).ok and arrived == []


def test_downloads_land_in_the_leases_folder_and_only_they_can_be_uploaded(hosted):
    shop = hosted.shop()
    shop.add_page("/report", "id,total", headers={"Content-Disposition": "attachment; filename=report.csv"})
    form = "<form method=post action=/notes enctype=multipart/form-data><input type=file name=f><button>Go</button>"
    shop.add_page("/files", f"<a href=/report>Report</a>{form}")
    visit = hosted.visit(shop.url).sign_in(shop)
    visit.page.goto(f"{shop.url}/files")
    with visit.page.expect_download():
        visit.page.click("text=Report")
    files = f"{as_http(visit.lease.cdp_url)}/files"
    eventually(lambda: httpx.get(files).json() == ["report.csv"])
    assert httpx.get(f"{files}/report.csv").text == "id,total"
    assert httpx.get(f"{files}/..%2F..%2Fprofile").status_code == 404

    visit.page.set_input_files("input[type=file]", next(hosted.desk.temporary.glob("*/leases/*/report.csv")))
    visit.approved(lambda: visit.page.click("text=Go"))
    assert b"id,total" in eventually(lambda: shop.received("POST /notes"))[0].body


def test_a_download_whose_name_is_too_long_for_a_file_is_kept(hosted):
    shop = hosted.shop()
    disposition = f"attachment; filename*=UTF-8''{quote('订单' * 50)}.csv"
    shop.add_page("/report", "id,total", headers={"Content-Disposition": disposition})
    shop.add_page("/files", "<a href=/report>Report</a>")
    visit = hosted.visit(shop.url)
    visit.page.goto(f"{shop.url}/files")
    visit.page.click("text=Report")
    files = f"{as_http(visit.lease.cdp_url)}/files"
    [name] = eventually(lambda: httpx.get(files).json())
    assert name.endswith(".csv") and httpx.get(f"{files}/{name}").text == "id,total"


def test_nonsense_is_answered_and_the_address_dies_with_the_lease(hosted):
    task, lease = hosted.lease("https://shop.example")
    with raw_agent(lease) as agent:
        for text in ("", "[]", "{}", "7", "[" * 100_000, '{"id": 1, "method": 2}', '{"method": "x", "sessionId": []}'):
            agent.socket.send(text)
            assert "error" in json.loads(agent.socket.recv(30))
        assert "code" in agent.send("Target.createTarget", url=7) and len(agent.windows()) == 1
    assert httpx.get(f"{as_http(lease.cdp_url).partition('/cdp')[0]}/view/{lease.session.id}/values/x").is_client_error

    task.finish("succeeded")
    assert hosted.desk.verdict(lease.session.id) == "unverifiable"
    with pytest.raises(InvalidStatus, match="401"):
        connect(lease.cdp_url, proxy=None)


def test_the_next_session_starts_empty(hosted):
    shop = hosted.shop()
    first = hosted.visit(shop.url).sign_in(shop)
    first.page.evaluate("localStorage.left = 'behind'; document.cookie = 'left=behind'")
    first.lease.end()
    page = hosted.visit(shop.url).page
    page.goto(f"{shop.url}/account")
    assert "/login" in page.url and page.evaluate("localStorage.length") == 0
    assert "behind" not in page.evaluate("document.cookie")


def test_the_badge_is_read_under_a_strict_policy_and_inside_a_modal(hosted):
    shop = hosted.shop()
    shop.add_page("/strict", "<dialog>Sure?</dialog>", headers={"Content-Security-Policy": "default-src 'none'"})
    visit = hosted.visit(shop.url)
    visit.page.goto(f"{shop.url}/strict")
    expect(visit.badge()).to_have_css("position", "fixed")
    visit.page.evaluate("document.querySelector('dialog').showModal()")
    expect(visit.page.get_by_role("dialog").get_by_role("status")).to_contain_text("state: ready")
