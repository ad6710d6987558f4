"""The shop and its identity provider, served together."""

import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from . import views  # noqa: F401 (registers the routes)
from .provider import Provider
from .server import Server
from .store import Login, Store
from .visit import COOKIE, Visit, route
from .web import Request, Response, as_json, redirect

RECIPE = Path(__file__).with_name("recipe.toml")


class Shop:
    """Serves while its `with` block lasts."""

    def __init__(self, password: str, *, port: int = 0, tls: Path | None = None) -> None:
        self.store = Store(password)
        self.provider = Provider(self.store)
        self.server = Server(self.answer, port=port, tls=tls)
        # Cookies ignore ports, so the provider needs another host name to have a jar of its own.
        self.provider_server = Server(self.provider, host="localhost", tls=tls)
        self.url, self.provider.url = self.server.url, self.provider_server.url
        self.provider.callback = f"{self.url}/login/callback"
        self._lock = threading.Lock()
        self._serving = ExitStack()

    def __enter__(self) -> Self:
        self._serving.enter_context(self.server)
        self._serving.enter_context(self.provider_server)
        return self

    def __exit__(self, *error: object) -> None:
        self._serving.close()

    @property
    def recipe_text(self) -> str:
        return RECIPE.read_text().replace("https://provider.example", self.provider.url)

    def answer(self, request: Request) -> Response:
        with self._lock:
            login = self.store.logins.get(request.cookies.get(COOKIE, "")) or Login()
            visit = Visit(request, login, self.store, self.provider)
            return _refusal(visit) or route.answer(request, visit)


def _refusal(visit: Visit) -> Response | None:
    request, login = visit.request, visit.login
    if request.path == "/favicon.ico":
        return Response(status=204)
    if not login.email and not request.path.startswith("/login"):
        return as_json({"error": "signed out"}, 401) if request.path.startswith("/api/") else redirect("/login")
    if request.method != "GET" and login.csrf not in (visit.field("csrf_token"), request.headers["X-CSRF-Token"]):
        return visit.message("This form has expired. Reload it and try again.", 403)
    return None
