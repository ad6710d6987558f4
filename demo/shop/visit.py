"""One request to the shop, with the login that it came with."""

from dataclasses import dataclass

from .provider import Provider
from .store import COMPANIES, Login, Store, Write
from .web import Request, Response, Routes, render

COOKIE = "shop_login"

route = Routes()


@dataclass
class Visit:
    request: Request
    login: Login
    store: Store
    provider: Provider

    @property
    def company(self) -> str:
        """The company that a form names, else the current one.

        Like many real sites, the shop only checks membership, so a form from before a switch is accepted.
        """
        named = self.field("company")
        return named if named in COMPANIES else self.login.company

    def field(self, name: str) -> str:
        return self.request.form.get(name, "").strip()

    def page(self, template: str, *, status: int = 200, **context: object) -> Response:
        company_name = COMPANIES[self.login.company]
        return render(template, status=status, login=self.login, companies=COMPANIES, acting=company_name, **context)

    def message(self, title: str, status: int = 200) -> Response:
        return self.page("message.html", status=status, title=title)

    def record(self, kind: str, **details: str) -> None:
        self.store.record(Write(kind, self.login.email, self.company, details))
