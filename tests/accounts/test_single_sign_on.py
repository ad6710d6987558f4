"""OpenID Connect, against a provider in a process of its own."""

import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from html import unescape
from pathlib import Path

import httpx
import pytest

from tests.accounts.test_second_factor import code_of
from tests.support.desk import PASSWORD
from tests.support.person import WebPerson
from tests.support.server import serving
from tests.support.tools import eventually, free_port


@pytest.fixture(scope="module")
def provider():
    port = free_port()
    url, command = f"http://localhost:{port}", [Path(sys.executable).with_name("oidc-provider-mock"), "-p", str(port)]

    def ready():
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/.well-known/openid-configuration").is_success

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(ready)
            yield url
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def desk(tmp_path_factory, provider):
    client = {"oidc_client_id": "desk", "oidc_client_secret": "client-secret", "oidc_name": "Acme ID"}
    with serving(
        tmp_path_factory.mktemp("sso"), oidc_url=provider, host_capacity=0, log_level="info", **client
    ) as server:
        server.bootstrap("admin@example.com", role="admin")
        server.admin, server.provider = WebPerson(server.url, "admin@example.com"), provider
        yield server


def invite(desk, email):
    page = desk.admin.submit("/members/invite/", email=email, role="member").text
    return re.search(r"/join/\?token=[\w-]+", page)[0]


def submit(http, path, **fields):
    token = next(value for name, value in http.cookies.items() if "csrf" in name)
    return http.post(path, data={"csrfmiddlewaretoken": token, **fields})


def sign_on(desk, email, *, subject=None, going_to="/", **claims):
    """A new browser that has been through the provider, and the page at which it arrived."""
    subject = subject or email
    httpx.put(f"{desk.provider}/users/{subject}", json={"email": email, "email_verified": True, **claims})
    http = httpx.Client(base_url=desk.url, follow_redirects=True, timeout=60)
    page = http.get("/accounts/login/", params={"next": going_to})
    at_provider = submit(http, unescape(re.search(r'action="(/accounts/oidc/[^"]+)"', page.text)[1])).url
    assert {"state", "code_challenge", "max_age"} <= set(at_provider.params)
    return http, http.post(at_provider, data={"sub": subject})


def user_of(http):
    return http.get("/api/v1/whoami").json().get("user")


def test_an_invited_person_joins_through_the_provider(desk):
    http, page = sign_on(desk, "Invited@Example.com", going_to=invite(desk, "invited@example.com"))
    assert (page.url.path, user_of(http)) == ("/", "invited@example.com")
    assert user_of(sign_on(desk, "Invited@Example.com")[0]) == "invited@example.com"


def test_there_is_no_sign_up_and_an_invitation_is_for_its_own_address(desk):
    for going_to in ("/", invite(desk, "somebody@example.com")):
        http, page = sign_on(desk, "stranger@example.com", going_to=going_to)
        assert (page.status_code, user_of(http)) == (403, None)
        assert "has no account here" in page.text
    assert http.get("/accounts/3rdparty/signup/").status_code == 404


def test_an_account_is_linked_by_a_verified_address_and_loses_its_password(desk):
    desk.bootstrap("member@example.com")
    by_password = WebPerson(desk.url, "member@example.com").http
    assert user_of(sign_on(desk, "member@example.com", email_verified=False)[0]) is None
    assert user_of(by_password) == "member@example.com"

    assert user_of(sign_on(desk, "member@example.com")[0]) == "member@example.com"
    assert user_of(by_password) is None
    submit(by_password, "/accounts/login/", login="member@example.com", password=PASSWORD)
    assert user_of(by_password) is None
    assert user_of(sign_on(desk, "member@example.com", subject="successor")[0]) is None


def test_an_old_sign_in_at_the_provider_is_refused(desk):
    http, page = sign_on(
        desk, "late@example.com", going_to=invite(desk, "late@example.com"), auth_time=time.time() - 3600
    )
    assert "too old" in page.text
    assert user_of(http) is None


def test_a_provider_that_does_not_answer_is_named(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        provider = {"oidc_url": f"http://127.0.0.1:{deaf.getsockname()[1]}", "oidc_client_id": "desk"}
        with serving(tmp_path, host_capacity=0, **provider) as desk, httpx.Client(base_url=desk.url) as http:
            http.get("/accounts/login/")
            page = submit(http, "/accounts/oidc/sso/login/")
    assert (page.status_code, "could not be reached" in page.text) == (503, True)
    assert "SESSIONDESK_OIDC_URL gave no usable answer" in desk.log.read_text()


def test_no_login_starts_without_the_persons_own_click(desk):
    with httpx.Client(base_url=desk.url) as http:
        assert http.get("/accounts/oidc/sso/login/").status_code == 200
        assert http.post("/accounts/oidc/sso/login/").status_code == 403
        assert http.get("/accounts/oidc/sso/login/callback/?code=x&state=y").status_code == 401
        assert user_of(http) is None


def test_the_desks_second_factor_follows_the_provider(desk):
    http, _ = sign_on(desk, "careful@example.com", going_to=invite(desk, "careful@example.com"))
    secret = re.search(r"[A-Z2-7]{32}", http.get("/accounts/2fa/totp/activate/").text)[0]
    submit(http, "/accounts/2fa/totp/activate/", code=code_of(secret))

    http, page = sign_on(desk, "careful@example.com")
    assert (page.url.path, user_of(http)) == ("/accounts/2fa/authenticate/", None)
    submit(http, page.url.path, code=code_of(secret))
    assert user_of(http) == "careful@example.com"


@pytest.mark.browser
def test_a_browser_gets_there_and_back_and_no_token_is_kept(desk, page):
    httpx.put(f"{desk.provider}/users/browser", json={"email": "browser@example.com", "email_verified": True})
    page.route(lambda url: not url.startswith((desk.url, desk.provider)), lambda route: route.abort())
    page.goto(desk.url + invite(desk, "browser@example.com"))
    page.get_by_role("link", name="single sign-on").click()
    page.get_by_role("button", name="Continue with Acme ID").click()
    page.locator("input[name=sub]").fill("browser")
    page.keyboard.press("Enter")
    assert "user: browser@example.com" in page.locator("#badge").inner_text()

    written = b"".join(path.read_bytes() for path in desk.folder.rglob("*") if path.is_file())
    assert b"browser@example.com" in written
    assert not re.search(rb"eyJ[\w-]+\.eyJ|client-secret", written)
