import re

from django.conf import settings

from sessions_app.tenants.logins.viewers import viewer_with
from tests.support.desk import PASSWORD
from tests.support.web import Tab


def cookie_of(tab):
    return tab.client.cookies[settings.SESSION_COOKIE_NAME].value


def test_each_browser_gets_a_long_cookie_of_its_own(owner):
    cookies = {cookie_of(Tab(owner)) for _ in range(5)}
    assert len(cookies) == 5
    assert all(re.fullmatch(r"[a-z0-9]{32}", cookie) and viewer_with(cookie) for cookie in cookies)
    assert re.fullmatch(r"sd_sandbox_lease_[0-9a-f]{48}", owner.agent.lease().token)


def test_a_cookie_from_before_sign_in_is_worth_nothing_after_it(owner):
    tab = Tab()
    planted = tab.client.session.session_key
    tab.post("/accounts/login/", login=owner.user.email, password=PASSWORD)
    assert viewer_with(cookie_of(tab))
    assert viewer_with(planted) is None


def test_every_page_in_the_menu_offers_sign_out(admin):
    tab = Tab(admin)
    pages = set(re.findall(r'<a [^>]*href="(/[\w/-]*/)"', tab.get("/").html))
    assert len(pages) > 10
    shown = [reply for reply in map(tab.get, pages) if reply.status_code == 200]
    assert len(shown) > 10 and all('"/accounts/logout/"' in reply.html for reply in shown)
