"""The demo shop as a fixture, with a record of what reached it and faults that a test can switch on."""

import re
import ssl
import threading

import httpx
import pytest

from demo.shop import Shop, totp
from demo.shop.store import BUYER, FINANCE
from demo.shop.web import Response, redirect
from sessions_app.sessions.recipes import parse_recipe
from tests.support.tls import self_signed

ADDRESS = {"address": "1 Example Street", "postcode": "12345", "city": "Exampleton"}


class WatchedShop(Shop):
    email, email_with_code, password = BUYER, FINANCE, "shop-password-7f3a91"

    def __init__(self, *, tls=None):
        super().__init__(self.password, tls=tls)
        self.certificate = tls
        self.requests = []
        self.overrides = {}

    def answer(self, request):
        self.requests.append(request)
        return self.overrides.get(f"{request.method} {request.path}", self.answer_as_usual)(request)

    def answer_as_usual(self, request):
        return super().answer(request)

    @property
    def recipe(self):
        return parse_recipe(self.recipe_text)

    @property
    def verify(self):
        return ssl.create_default_context(cafile=self.certificate) if self.certificate else False

    def writes(self, kind=None):
        """What the shop committed."""
        return [write for write in self.store.writes if kind in (None, write.kind)]

    def received(self, route):
        """What arrived as, say, "POST /checkout", whether or not it was accepted."""
        return [request for request in self.requests if f"{request.method} {request.path}" == route]

    def secrets(self):
        """The password, and every login cookie that a browser has sent."""
        return {self.password} | {request.cookies.get("shop_login", self.password) for request in self.requests}

    def code(self):
        return totp.code(self.store.accounts[FINANCE].totp)

    def visitor(self):
        return Visitor(base_url=self.url, verify=self.verify, follow_redirects=True, trust_env=False)

    def signed_in(self):
        visitor = self.visitor()
        visitor.submit("/login", email=self.email, password=self.password)
        return visitor

    def sign_in(self, page):
        """Submits the sign-in form in a Playwright page, once."""
        page.goto(f"{self.url}/login")
        page.fill("#email", self.email)
        page.fill("#password", self.password)
        page.click("#sign-in")

    def add_page(self, path, body, **options):
        self.overrides[f"GET {path}"] = lambda request: Response(body, **options)

    def ignore_logout(self):
        self.overrides["POST /logout"] = lambda request: redirect("/login").with_cookie("shop_login", "")

    def drop_reply(self, route="POST /checkout"):
        """The next such request is committed, and its connection closed without a reply."""

        def drop(request):
            del self.overrides[route]
            self.answer_as_usual(request)
            raise ConnectionAbortedError

        self.overrides[route] = drop

    def hold_reply(self, route="POST /checkout"):
        """The next such request is committed, and its reply kept back until the returned event is set."""
        release = threading.Event()

        def hold(request):
            del self.overrides[route]
            response = self.answer_as_usual(request)
            release.wait(60)
            return response

        self.overrides[route] = hold
        return release


class Visitor(httpx.Client):
    """Uses the shop without a browser."""

    def submit(self, path, **fields):
        token = re.search(r'name="csrf_token" value="(.+?)"', self.get("/login").text)[1]
        return self.post(path, data={"csrf_token": token} | fields)

    def order(self, sku="paper", **fields):
        return self.submit("/checkout", sku=sku, **ADDRESS | fields)


@pytest.fixture
def shop():
    with WatchedShop() as running:
        yield running


@pytest.fixture
def tls_shop(tmp_path_factory):
    with WatchedShop(tls=self_signed(tmp_path_factory.mktemp("tls") / "shop.pem")) as running:
        yield running
