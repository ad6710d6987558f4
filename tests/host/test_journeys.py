"""An unmodified Playwright script on the demo shop. The shop's own log is the judge."""

import re

import pytest
from playwright.sync_api import Error, expect

from tests.support.hosted import over_http_and_https
from tests.support.tools import eventually

pytestmark = pytest.mark.browser


@over_http_and_https
def test_an_order_needs_approval_a_password_change_is_denied_and_a_revoke_is_proved(hosted, tls):
    shop = hosted.shop(tls=tls)
    visit = hosted.visit(shop.url).sign_in(shop)
    page = visit.page
    page.goto(f"{shop.url}/checkout?sku=paper")
    expect(visit.badge()).to_have_text(
        "Current tenant: a-company | user: owner@example.com | environment: sandbox | state: ready"
    )

    page.fill("#reference", "PO-7")
    page.click("#buy")
    action = visit.stopped()
    notice, button = page.get_by_role("alert").bounding_box(), page.locator("#buy").bounding_box()
    assert notice["y"] + notice["height"] < button["y"]
    assert not shop.received("POST /checkout")
    assert hosted.client.action(action).kind == "place_order"

    hosted.person.approve(action)
    visit.notice("APPROVED: submit again")
    page.click("#buy")
    page.wait_for_selector("#placed")
    assert len(shop.writes("place_order")) == 1
    assert hosted.client.action(action).state == "succeeded"

    page.goto(f"{shop.url}/account/password")
    page.fill("#current", shop.password)
    page.fill("#new", "another-password-91")
    page.click("#change")
    assert "/manual/" in visit.notice("NOT SENT")
    assert not shop.received("POST /account/password")

    hosted.person.end(visit.session)
    with pytest.raises(Error):
        eventually(lambda: page.title() is None)
    assert hosted.desk.verdict(visit.session) == "verified_gone"
    assert len(shop.writes("sign_out")) == 1
    assert len(shop.received("POST /checkout")) == 1


def at_checkout(hosted, **options):
    shop = hosted.shop()
    visit = hosted.visit(shop.url, **options).sign_in(shop)
    visit.page.goto(f"{shop.url}/checkout?sku=paper")
    return shop, visit, visit.page


def test_an_approval_covers_those_values_once(hosted):
    shop, visit, page = at_checkout(hosted)
    page.fill("#reference", "PO-1")
    page.click("#buy")
    first = hosted.person.approve(visit.stopped())
    visit.notice("APPROVED")

    page.fill("#reference", "PO-2")
    page.click("#buy")
    second = visit.stopped()
    assert second != first
    hosted.person.reject(second, note="Use the first number.")
    visit.notice("The person rejected this. Use the first number.")
    assert not shop.received("POST /checkout")

    for _ in range(2):
        page.goto(f"{shop.url}/checkout?sku=paper")
        page.fill("#reference", "PO-1")
        page.click("#buy")
    assert visit.stopped() not in (first, second)
    assert [request.form["reference"] for request in shop.received("POST /checkout")] == ["PO-1"]


def test_a_script_that_never_retries_declares_its_click(hosted):
    shop, visit, page = at_checkout(hosted)
    details = {"url": f"{shop.url}/checkout", "object": "cart", "site_tenant": "a-company"}
    visit.lease.whoami()
    with visit.lease.action("place_order", **details, on_wait=lambda action: hosted.person.approve(action.id)):
        page.click("#buy")
        page.wait_for_selector("#placed")
        page.goto(f"{shop.url}/checkout?sku=paper")
        page.click("#buy")
        visit.stopped()
    assert len(shop.received("POST /checkout")) == 1


def test_a_lease_for_looking_cannot_buy(hosted):
    shop, visit, page = at_checkout(hosted, may=[])
    page.click("#buy")
    visit.notice("NOT SENT: This lease may ask for sign_in, but not place_order")
    assert not shop.received("POST /checkout")


def test_a_dropped_reply_is_not_sent_again(hosted):
    shop, visit, page = at_checkout(hosted)
    page.click("#buy")
    action = hosted.person.approve(visit.stopped())
    page.wait_for_timeout(200)  # As long as a person takes at the least: the connections fall quiet.
    shop.drop_reply()
    page.click("#buy")
    eventually(lambda: hosted.client.action(action).state != "running" and shop.received("POST /checkout"))
    assert hosted.client.action(action).state == "unknown"
    assert len(shop.writes("place_order")) == 1


def test_the_person_sees_the_values_and_the_screen_and_none_of_it_is_stored(hosted):
    shop = hosted.shop()
    visit = hosted.visit(shop.url)
    shop.sign_in(visit.page)
    action = visit.stopped()
    shown = hosted.person.http.get(f"/approvals/{action}/").text
    assert shop.email in shown and "Hidden, since it is a secret" in shown and shop.password not in shown
    assert hosted.person.http.get(f"/approvals/{action}/screen/").content.startswith(b"\xff\xd8")

    hosted.person.approve(action)
    visit.page.click("#sign-in")
    assert hosted.person.http.get(f"/approvals/{action}/screen/").status_code == 404
    stored = b"".join(file.read_bytes() for file in (hosted.desk.server.folder / "data").iterdir() if file.is_file())
    assert shop.email.encode() not in stored


def test_half_an_emoji_in_a_label_or_a_value_is_approved_like_any_text(hosted):
    shop = hosted.shop()
    send = r"fetch('/notes', {method: 'POST', body: JSON.stringify({note: 'Cut short \ud83d'})})"
    shop.add_page("/note", f'<button onclick="{send}">{"a" * 199}😀</button>')  # A label is cut at 200.
    visit = hosted.visit(shop.url).sign_in(shop)
    visit.page.goto(f"{shop.url}/note")
    visit.page.click("button")
    assert "Cut short ?" in hosted.person.http.get(f"/approvals/{visit.stopped()}/").text
    visit.approved(lambda: visit.page.click("button"))
    assert rb"Cut short \ud83d" in eventually(lambda: shop.received("POST /notes"))[0].body


@over_http_and_https
def test_a_two_step_sign_in_through_a_provider_needs_one_approval(hosted, tls):
    shop = hosted.shop(tls=tls)
    visit = hosted.visit(shop.url)
    page = visit.page
    page.goto(f"{shop.url}/login")
    page.click("#sso")
    page.fill("#email", shop.email)
    action = visit.approved(lambda: page.click("#next"))
    page.fill("#password", shop.password)
    page.click("#sign-in")
    expect(visit.badge()).to_contain_text("Current tenant: a-company")
    assert shop.provider.url in hosted.person.http.get(f"/approvals/{action}/").text
    assert not hosted.person.waiting()

    # With the provider's cookie still in the jar, the proof would be inconclusive.
    hosted.person.end(visit.session)
    assert hosted.desk.verdict(visit.session) == "verified_gone"


def test_a_paused_agent_can_do_nothing_until_it_is_resumed(hosted):
    shop = hosted.shop()
    visit = hosted.visit(shop.url)
    tab = visit.context.new_cdp_session(visit.page)

    def answer():
        try:
            return tab.send("Runtime.evaluate", {"expression": "'awake'"})["result"]["value"]
        except Error as error:
            return error.message

    agent = re.search(r"(/agents/[0-9a-f-]{36})/pause/", hosted.person.http.get("/agents/").text)[1]
    hosted.person.submit(f"{agent}/pause/")
    try:
        eventually(lambda: "paused this agent" in answer())
    finally:
        hosted.person.submit(f"{agent}/resume/")
    eventually(lambda: answer() == "awake")
