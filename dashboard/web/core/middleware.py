from collections.abc import Callable
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import timezone

from dashboard.web.core.errors import refused
from sessions_app.core.errors import Refusal
from sessions_app.tenants.logins.viewers import viewer_with

POLICY = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self'",
    "img-src": "'self' data: blob:",
    "connect-src": "'self'",
    "form-action": "'self'",
    "frame-ancestors": "'none'",
    "base-uri": "'none'",
}

# allauth guards its own views. Those that change an account's address, or that need mail, are left out.
ALLAUTH_ACCOUNT_PAGES = {
    "account_login",
    "account_logout",
    "account_inactive",
    "account_reauthenticate",
    "account_change_password",
    "account_set_password",
}


def content_policy(**wider: str) -> str:
    """The Content-Security-Policy header. A view that needs more sets its own: `content_policy(form_action=origin)`."""
    return "; ".join(f"{name} {POLICY[name]} {wider.get(name.replace('-', '_'), '')}".strip() for name in POLICY)


STRICT_POLICY = content_policy()


class PagesMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponseBase:
        request.viewer = viewer_with(request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""))
        zone = request.COOKIES.get("zone")
        with timezone.override(zone if zone and zone in _zones() else None):
            response = self.get_response(request)
        response.setdefault("Content-Security-Policy", STRICT_POLICY)
        response["Cache-Control"] = "no-store"
        return response

    def process_view(self, request: Any, view: Callable[..., object], *arguments: object) -> None:
        if not hasattr(view, "access") and not _is_offered_by_allauth(view, request.resolver_match.url_name or ""):
            raise Http404

    def process_exception(self, request: Any, error: Exception) -> HttpResponseBase | None:
        return refused(request, error) if isinstance(error, Refusal) else None


def _is_offered_by_allauth(view: Callable[..., object], name: str) -> bool:
    return view.__module__.startswith("allauth.") and (name in ALLAUTH_ACCOUNT_PAGES or not name.startswith("account_"))


_zones = cache(available_timezones)
