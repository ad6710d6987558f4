from ..store import COMPANIES
from ..visit import Visit, route
from ..web import Response, as_json, redirect


@route("GET /api/me")
def me(visit: Visit) -> Response:
    return as_json({"email": visit.login.email, "company": {"slug": visit.company, "name": COMPANIES[visit.company]}})


@route("POST /switch")
def switch_company(visit: Visit) -> Response:
    if visit.field("to") not in COMPANIES:
        return visit.message("You do not buy for that company.", 403)
    visit.login.company = visit.field("to")
    visit.record("switch_company")
    return redirect("/")


@route("GET /account")
def overview(visit: Visit) -> Response:
    return visit.page("account.html", account=visit.store.accounts[visit.login.email])


@route("GET /.well-known/change-password")
def well_known(visit: Visit) -> Response:
    return redirect("/account/password")


@route("GET /account/password")
def password_form(visit: Visit) -> Response:
    return visit.page("password.html")


@route("POST /account/password")
def change_password(visit: Visit) -> Response:
    form = visit.request.form
    if not visit.store.accepts(visit.login.email, form.get("current_password", "")) or not form.get("new_password"):
        return visit.page("password.html", status=422, error="Give your current password and a new one.")
    visit.store.accounts[visit.login.email].password = form["new_password"]
    visit.record("change_password")
    return visit.message("Your password has been changed")


@route("GET /account/address")
def address_form(visit: Visit) -> Response:
    return visit.page("address.html", account=visit.store.accounts[visit.login.email])


@route("POST /account/address")
def change_address(visit: Visit) -> Response:
    visit.store.accounts[visit.login.email].address = visit.field("address")
    visit.record("change_address")
    return redirect("/account")
