"""An identity provider on an origin of its own: the address first, then the password."""

import secrets
from urllib.parse import urlencode

from .store import Store
from .web import Request, Response, Routes, redirect, render

COOKIE = "provider_login"

route = Routes()


class Provider:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.url = self.callback = ""
        self.logins: dict[str, str] = {}
        self.codes: dict[str, str] = {}

    def __call__(self, request: Request) -> Response:
        return route.answer(request, self, request)

    def send_back(self, email: str, state: str) -> Response:
        code = secrets.token_urlsafe()
        self.codes[code] = email
        return redirect(f"{self.callback}?{urlencode({'code': code, 'state': state})}")


@route("GET /authorize")
def authorize(provider: Provider, request: Request) -> Response:
    state = request.query.get("state", "")
    if email := provider.logins.get(request.cookies.get(COOKIE, "")):
        return provider.send_back(email, state)
    return render("provider.html", state=state)


@route("POST /login/identifier")
def ask_for_password(provider: Provider, request: Request) -> Response:
    return render("provider.html", state=request.form.get("state", ""), email=request.form.get("username", ""))


@route("POST /login/password")
def check_password(provider: Provider, request: Request) -> Response:
    email, state = request.form.get("username", "").strip().lower(), request.form.get("state", "")
    if not provider.store.accepts(email, request.form.get("password", "")):
        return render("provider.html", status=401, state=state, error="The address or the password is wrong.")
    key = secrets.token_urlsafe()
    provider.logins[key] = email
    return provider.send_back(email, state).with_cookie(COOKIE, key)
