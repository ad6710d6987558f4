"""Looking into a hosted browser. What is seen passes from the host's memory to the person, and is stored nowhere."""

from dataclasses import dataclass, field
from functools import cache
from uuid import UUID

import httpx

from sessiondesk.host.options import as_http
from sessiondesk.host.tickets import make_ticket
from sessions_app.core.actors import Actor
from sessions_app.core.scoping import one
from sessions_app.sessions.hosts import ticket_key
from sessions_app.sessions.models import Session

_client = cache(lambda: httpx.Client(timeout=3, trust_env=False))


@dataclass(frozen=True, slots=True)
class View:
    url: str  # ws:// or wss://
    headers: dict[str, str] = field(repr=False)

    def read(self) -> bytes | None:
        """None if the host has nothing to show, or does not answer."""
        try:
            return _client().get(as_http(self.url), headers=self.headers).raise_for_status().content
        except httpx.HTTPError:
            return None


def view_of(*, actor: Actor, session_id: UUID, name: str, subject: object) -> View:
    """Only for the session's own person: admins can end a session, but never look into it."""
    session = one(Session.owned_by(actor).exclude(host=None).select_related("host"), session_id)
    actor.require_person()
    assert session.host
    path = f"/view/{session.pk}/{name}/{subject}"
    return View(session.host.url + path, {"Authorization": f"Bearer {make_ticket(ticket_key(session.host), path)}"})
