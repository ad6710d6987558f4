"""The API's side of web logins: an agent's read-only link, and `whoami` for a browser."""

from datetime import datetime

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from ninja import Router
from ninja.security import APIKeyCookie
from typing_extensions import TypedDict

from dashboard.api.auth import KeyCall, agent_key
from dashboard.api.idempotency import idempotent
from dashboard.api.replies import Reply
from sessions_app.tenants.logins.agent_links import make_agent_link
from sessions_app.tenants.logins.viewers import Viewer, viewer_with

router = Router(tags=["Who am I"], auth=agent_key)


class LoginCookie(APIKeyCookie):
    """For `whoami` alone, which only reads and so needs no CSRF token."""

    param_name = settings.SESSION_COOKIE_NAME

    def authenticate(self, request: HttpRequest, key: str | None) -> Viewer | None:
        return viewer_with(key or "")


web_login = LoginCookie(csrf=False)


class LoginFacts(TypedDict):
    tenant: str
    environment: str
    user: str
    role: str
    context: str
    read_only: bool


class ReadOnlyLink(TypedDict):
    link: str | None
    expires_at: datetime


@router.post("/read-only-link", response={201: ReadOnlyLink})
@idempotent
def read_only_link(request: KeyCall) -> Reply:
    """A link that works once, and opens the desk's pages with what this key can see. It can change nothing."""
    token, expires_at = make_agent_link(request.auth.actor)
    link = f"{settings.PUBLIC_URL}{reverse('agent_link')}?token={token}"
    return Reply(ReadOnlyLink(link=link, expires_at=expires_at), 201)


def login_facts(viewer: Viewer) -> LoginFacts:
    return {
        "tenant": viewer.tenant,
        "environment": viewer.environment,
        "user": viewer.email,
        "role": viewer.actor.role,
        "context": viewer.context,
        "read_only": viewer.read_only,
    }
