"""How allauth fits the desk: no open sign-up, and every sign-in becomes a web login in a tenant."""

import re
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.signals import authentication_step_completed
from allauth.core.internal.httpkit import clean_client_ip
from django.conf import settings
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language_from_request
from django.utils.translation import gettext_lazy as _

from sessions_app.tenants.languages import note_browser_language
from sessions_app.tenants.logins.people import begin_login, memberships_of, renew_sign_in
from sessions_app.tenants.models import User

# In the order of testing: each browser also claims to be the ones after it.
BROWSERS = {"Edg": "Edge", "OPR": "Opera", "Firefox|FxiOS": "Firefox", "Chrome|CriOS": "Chrome", "Safari": "Safari"}
SYSTEMS = {"iPhone|iPad": "iOS", "Android": "Android", "Windows": "Windows", "Mac OS": "macOS", "Linux|CrOS": "Linux"}


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": _("The e-mail address or the password is not correct."),
        "incorrect_password": _("That is not this account's password."),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def is_reauthentication_required(self, **details: Any) -> bool:
        return False  # PagesMiddleware asks instead, by a rule that also suits people without a password.

    def get_client_ip(self, request: HttpRequest) -> str:
        return client_address(request)

    def pre_login(self, request: HttpRequest, user: User, **details: Any) -> HttpResponse | None:
        if user.is_active and not memberships_of(user.pk).exists():
            return render(request, "account/no_tenant.html", status=403)
        response: HttpResponse | None = super().pre_login(request, user, **details)
        return response

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **more: Any
    ) -> None:
        if message_template != "account/messages/logged_in.txt":  # The badge already says it.
            super().add_message(request, level, message_template, *args, **more)


def client_address(request: HttpRequest) -> str:
    """X-Forwarded-For is the client's to write, except for the entries that our own proxies added."""
    hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
    forwarded = hops[-settings.PROXY_COUNT] if 0 < settings.PROXY_COUNT <= len(hops) else ""
    return str(clean_client_ip(forwarded) or request.META.get("REMOTE_ADDR", ""))


def whereabouts(request: HttpRequest) -> dict[str, str]:
    agent = request.META.get("HTTP_USER_AGENT", "")[:500]
    names = (
        next((name for mark, name in known.items() if re.search(mark, agent)), "") for known in (BROWSERS, SYSTEMS)
    )
    return {"address": client_address(request), "browser": ", ".join(filter(None, names))}


@receiver(user_logged_in)
def _signed_in(request: HttpRequest, user: User, **details: object) -> None:
    request.session.save()
    begin_login(request.session.session_key or "", user=user, **whereabouts(request))
    note_browser_language(user, get_language_from_request(request))


@receiver(authentication_step_completed)
def _proved_again(request: HttpRequest, reauthenticated: bool = False, **details: object) -> None:
    if reauthenticated:
        request.session.cycle_key()  # A copy of the old cookie must not gain from this proof.
        renew_sign_in(request.session.session_key or "")
