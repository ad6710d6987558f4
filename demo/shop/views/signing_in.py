from .. import totp
from ..store import Login
from ..visit import COOKIE, Visit, route
from ..web import Response, redirect


@route("GET /login")
def form(visit: Visit) -> Response:
    return _remember(visit, visit.page("login.html"))


@route("POST /login")
def check_password(visit: Visit) -> Response:
    email = visit.field("email").lower()
    if not visit.store.accepts(email, visit.request.form.get("password", "")):
        return visit.page("login.html", status=401, error="The address or the password is wrong.")
    return _after_first_factor(visit, email)


@route("GET /login/code")
def code_form(visit: Visit) -> Response:
    return visit.page("code.html") if visit.login.awaiting_code else redirect("/login")


@route("POST /login/code")
def check_code(visit: Visit) -> Response:
    email = visit.login.awaiting_code
    if not email or not totp.accepts(visit.store.accounts[email].totp, visit.field("code")):
        return visit.page("code.html", status=401, error="That code is wrong or too old.")
    return _sign_in(visit, email)


@route("GET /login/sso")
def to_provider(visit: Visit) -> Response:
    return _remember(visit, redirect(f"{visit.provider.url}/authorize?state={visit.login.csrf}"))


@route("GET /login/callback")
def from_provider(visit: Visit) -> Response:
    email = visit.provider.codes.pop(visit.request.query.get("code", ""), None)
    if not email or visit.request.query.get("state") != visit.login.csrf:
        return visit.message("That sign-in has expired.", 403)
    return _after_first_factor(visit, email)


@route("POST /logout")
def sign_out(visit: Visit) -> Response:
    del visit.store.logins[visit.login.key]
    visit.record("sign_out")
    return redirect("/login")


def _after_first_factor(visit: Visit, email: str) -> Response:
    if not visit.store.accounts[email].totp:
        return _sign_in(visit, email)
    visit.login.awaiting_code = email
    return redirect("/login/code")


def _sign_in(visit: Visit, email: str) -> Response:
    del visit.store.logins[visit.login.key]
    visit.login = Login(email)
    visit.record("sign_in")
    return _remember(visit, redirect("/"))


def _remember(visit: Visit, response: Response) -> Response:
    visit.store.logins[visit.login.key] = visit.login
    return response.with_cookie(COOKIE, visit.login.key)
