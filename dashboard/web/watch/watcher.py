"""Who is at the other end of a watch page's WebSocket. No middleware sees one, so it is all checked here."""

import time
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import QueryDict, parse_cookie
from django.http.request import split_domain_port, validate_host
from django.urls import Resolver404, resolve

from sessions_app.core.errors import Conflict, Unauthenticated
from sessions_app.lifecycle import take_overs
from sessions_app.sessions.viewing import View, view_of
from sessions_app.tenants.logins.people import note_activity
from sessions_app.tenants.logins.viewers import Viewer, viewer_with

NOTE_SECONDS = 10


@dataclass
class Watcher:
    session_id: UUID
    cookie: str = field(repr=False)
    context: str
    mode: str  # As the page was rendered.
    active: bool = False  # There has been input since it was last noted.
    _noted_at: float = 0.0
    _subject: object = None

    @classmethod
    def of(cls, scope: Any) -> "Watcher | None":
        """None for another address, or for a page that is not the desk's own: cookies go with any page's socket."""
        headers = {name.decode("latin1"): value.decode("latin1") for name, value in scope["headers"]}
        try:
            match = resolve(scope["path"])
        except Resolver404:
            return None
        if match.url_name != "watch" or not _is_own_page(headers.get("origin", ""), headers.get("host", "")):
            return None
        query = QueryDict(scope["query_string"][:1000])
        cookie = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME, "")
        return cls(match.kwargs["session_id"], cookie, query.get("context", ""), query.get("mode", ""))

    def view(self) -> View:
        viewer, self._subject = self._standing()
        name = "drive" if self.mode == "drive" else "watch"
        return view_of(actor=viewer.actor, session_id=self.session_id, name=name, subject=self._subject)

    def check(self) -> None:
        """Raises once the person is signed out or has switched tenant, the session has ended, or control has moved."""
        viewer, subject = self._standing()
        if subject != self._subject:
            raise Conflict("Control has changed hands.", code="stale_context")
        if self.active and self.mode == "drive" and time.monotonic() - self._noted_at > NOTE_SECONDS:
            self.active, self._noted_at = False, time.monotonic()
            take_overs.keep_control(viewer, self.session_id)
            note_activity(viewer)

    def _standing(self) -> tuple[Viewer, object]:
        if (viewer := viewer_with(self.cookie)) is None:
            raise Unauthenticated("Nobody is signed in.")
        viewer.require_context(self.context)
        session = take_overs.own_browser(viewer.actor, self.session_id)
        mode, subject = take_overs.view_for(viewer, session.pk)
        if mode != self.mode or not take_overs.is_live(session):
            raise Conflict("The page is out of date.", code="stale_context")
        return viewer, subject


def _is_own_page(origin: str, host: str) -> bool:
    served_here = origin in (f"http://{host}", f"https://{host}")
    return origin == settings.PUBLIC_URL or (
        served_here and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    )
