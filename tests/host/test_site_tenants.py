"""The tenant mix-up on somebody else's site. The shop trusts whichever company a request names."""

import pytest
from playwright.sync_api import expect

from tests.support.hosted import over_http_and_https

pytestmark = pytest.mark.browser


def switch_to_b(visit, shop):
    other = visit.context.new_page()
    other.goto(shop.url)
    visit.approved(lambda: other.click("#switch"), other)
    expect(visit.badge(other)).to_contain_text("Current tenant: b-company")
    expect(visit.badge(other)).to_contain_text("state: ready")


@over_http_and_https
def test_a_cached_company_is_not_sent_after_a_switch(hosted, tls):
    shop = hosted.shop(tls=tls)
    visit = hosted.visit(shop.url).sign_in(shop)
    page, old_tab = visit.page, visit.context.new_page()
    old_tab.goto(f"{shop.url}/orders/1001")
    page.goto(f"{shop.url}/checkout?sku=paper")
    page.click("#buy")
    approved_under_a = hosted.person.approve(visit.stopped())

    switch_to_b(visit, shop)
    expect(visit.badge()).to_contain_text("state: stale")
    assert hosted.client.action(approved_under_a).state == "cancelled"
    page.click("#buy")
    visit.notice("site_tenant is a-company, but the login's is b-company")

    old_tab.evaluate("document.querySelectorAll('[name=company]').forEach((field) => field.remove())")
    old_tab.click("#save")
    visit.notice("This page was loaded under a-company; the site tenant is now b-company", old_tab)
    page.evaluate("location = '/companies/a-company/orders.csv'")
    visit.notice("This request is for a-company, but the login is now at b-company")
    assert [request for request in shop.requests if "a-company" in request.target + request.body.decode()] == []
    assert not shop.received("POST /orders/1001/edit")

    page.reload()
    visit.approved(lambda: page.click("#buy"))
    page.wait_for_selector("#placed")
    assert [write.company for write in shop.writes("place_order")] == ["b-company"]


def test_a_switch_that_the_host_never_saw_is_found_at_release(hosted):
    shop = hosted.shop()
    visit = hosted.visit(shop.url).sign_in(shop)
    visit.page.goto(f"{shop.url}/checkout?sku=paper")
    visit.page.click("#buy")
    hosted.person.approve(visit.stopped())

    elsewhere = shop.visitor()
    elsewhere.headers["Cookie"] = shop.received("GET /checkout")[-1].headers["Cookie"]
    elsewhere.submit("/switch", to="b-company")
    visit.page.click("#buy")
    visit.notice("the login's is b-company")
    assert not shop.received("POST /checkout")


def test_a_lease_for_one_company_writes_only_once_the_login_is_there(hosted):
    shop = hosted.shop()
    visit = hosted.visit(shop.url, site_tenant="b-company").sign_in(shop)
    visit.page.goto(f"{shop.url}/checkout?sku=paper")
    visit.page.click("#buy")
    visit.notice("site_tenant is b-company, but the login's is a-company")

    switch_to_b(visit, shop)
    visit.page.reload()
    visit.page.click("#buy")
    assert visit.stopped()
    assert visit.lease.whoami().site_tenant_source == "site"
