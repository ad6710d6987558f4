"""The repeat checks, a bearer login, and the host that `serve` runs."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from demo.shop.server import Server
from demo.shop.web import Response
from tests.host.raw import raw_agent
from tests.support.hosted import hosted_desk_in
from tests.support.shop import WatchedShop
from tests.support.tools import eventually

pytestmark = pytest.mark.browser

BEARER_RECIPE = """
probe = {path = "/api/me", signed_in_text = "a-company", signed_out_status = 401}
logout = {path = "/api/logout"}
bearer = {storage_key = "token"}
tenant = {path = "/api/me", json_path = "company"}
"""


def a_minute_passes(desk, session):
    earlier = "ended_at = datetime(ended_at, '-61 seconds'), next_check_at = ended_at"
    with closing(sqlite3.connect(desk.server.folder / "data" / "desk.sqlite3", timeout=30)) as database, database:
        database.execute(f"UPDATE sessions_app_session SET {earlier} WHERE id = ?", [session.replace("-", "")])


def test_a_logout_that_failed_is_tried_again_with_the_credential_in_memory(hosted):
    shop = hosted.shop()
    visit = hosted.visit(shop.url).sign_in(shop)
    shop.ignore_logout()
    hosted.person.end(visit.session)
    assert hosted.desk.verdict(visit.session) == "still_valid"

    shop.overrides.clear()
    a_minute_passes(hosted.desk, visit.session)
    eventually(lambda: hosted.client.session(visit.session).verdict == "verified_gone")
    assert len(shop.writes("sign_out")) == 1


def test_a_bearer_token_is_taken_from_storage_with_no_window_on_the_site(hosted):
    valid = {"Bearer token-5d1c"}

    def site(request):
        signed_in = request.headers["Authorization"] in valid
        if request.path == "/api/logout" and signed_in:
            valid.clear()
        if request.path.startswith("/api/"):
            return Response(json.dumps({"company": "a-company"} if signed_in else {}), 200 if signed_in else 401)
        return Response("<script>localStorage.token = 'token-5d1c'</script>App")

    with Server(site) as server:
        hosted.desk.register(server.url, BEARER_RECIPE)
        visit = hosted.visit(server.url)
        eventually(lambda: visit.page.goto(server.url) and visit.lease.whoami().site_tenant == "a-company")
        assert len(visit.context.pages) == 1
        visit.page.close()
        visit.task.finish("succeeded")
        assert hosted.desk.verdict(visit.session) == "verified_gone"
        assert not valid


def test_the_local_host_signs_out_and_stops_when_serve_is_killed(tmp_path):
    with hosted_desk_in(tmp_path) as desk, WatchedShop() as shop:
        desk.register(shop.url, shop.recipe_text)
        lease = desk.client.task("Look").open().lease(shop.url, identity="work", hosted=True)
        serve = desk.server.process
        [host] = Path(f"/proc/{serve.pid}/task/{serve.pid}/children").read_text().split()
        shown = {name: Path(f"/proc/{host}/{name}").read_bytes() for name in ("cmdline", "environ")}
        assert [name for name, text in shown.items() if b"sd_sandbox_host_" in text] == []
        with raw_agent(lease) as agent:
            login = {"name": "shop_login", "value": shop.signed_in().cookies["shop_login"], "url": shop.url}
            agent.send("Storage.setCookies", cookies=[login])
            serve.kill()
            eventually(lambda: shop.writes("sign_out") and not list(desk.temporary.glob("sessiondesk-*")))

        assert desk.start().client.session(lease.session.id).state == "ended"
