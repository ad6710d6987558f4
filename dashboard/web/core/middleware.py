from collections.abc import Callable
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone, translation

from dashboard.web.core.errors import refused
from dashboard.web.core.signing_in import confirm_first
from sessiondesk.addresses import Address
from sessions_app.core.errors import Refusal
from sessions_app.tenants.logins.viewers import signed_in_with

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
    "openid_connect_login",
    "openid_connect_callback",
    "socialaccount_login_cancelled",
}
# These change or show how a person signs in, so they need a recent sign-in, as the desk's own pages judge it.
ALLAUTH_SENSITIVE_PAGES = {
    "account_set_password",
    "mfa_activate_totp",
    "mfa_deactivate_totp",
    "mfa_view_recovery_codes",
    "mfa_generate_recovery_codes",
    "mfa_download_recovery_codes",
}


def content_policy(**wider: str) -> str:
    """The Content-Security-Policy header. A view that needs more sets its own: `content_policy(form_action=origin)`."""
    return "; ".join(f"{name} {POLICY[name]} {wider.get(name.replace('-', '_'), '')}".strip() for name in POLICY)


STRICT_POLICY = content_policy()


class PagesMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponseBase:
        request.viewer = signed_in_with(request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""))
        zone = request.COOKIES.get("zone")
        language = (request.viewer and request.viewer.language) or translation.get_language_from_request(request)
        translation.activate(language)
        try:
            with timezone.override(zone if zone and zone in _zones() else None):
                response = self.get_response(request)
        finally:
            translation.deactivate()  # This thread's next request may be for the API, which speaks English.
        response.setdefault("Content-Security-Policy", STRICT_POLICY)
        response["Cache-Control"] = "no-store"
        if response.status_code == 429:
            response.setdefault("Retry-After", "60")
        return response

    def process_view(self, request: Any, view: Callable[..., object], *arguments: object) -> HttpResponse | None:
        name = request.resolver_match.url_name or ""
        if not hasattr(view, "access") and not _is_offered_by_allauth(view, name):
            raise Http404
        if name in ALLAUTH_SENSITIVE_PAGES and request.user.is_authenticated:
            return None if request.viewer and request.viewer.signed_in_recently else confirm_first(request)
        return None

    def process_template_response(self, request: Any, response: HttpResponse) -> HttpResponse:
        if settings.SINGLE_SIGN_ON and request.resolver_match.url_name == "account_login":
            # Its form leads to the identity provider, which may pass the browser on to another.
            provider = Address.parse(settings.SINGLE_SIGN_ON["settings"]["server_url"]).origin
            response["Content-Security-Policy"] = content_policy(form_action=f"{provider} https:")
        return response

    def process_exception(self, request: Any, error: Exception) -> HttpResponseBase | None:
        return refused(request, error) if isinstance(error, Refusal) else None


def _is_offered_by_allauth(view: Callable[..., object], name: str) -> bool:
    offered = name in ALLAUTH_ACCOUNT_PAGES or name.startswith("mfa_")
    return view.__module__.startswith("allauth.") and offered


_zones = cache(available_timezones)
