"""OpenID Connect, through allauth. Imported only where a provider is set."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.contrib import messages
from django.http import HttpRequest, QueryDict
from django.urls import reverse
from django.utils.translation import gettext
from requests import RequestException, Session

from sessions_app.core.errors import Forbidden, Unavailable
from sessions_app.core.transactions import writing
from sessions_app.tenants.logins.viewers import RECENT
from sessions_app.tenants.single_sign_on import account_vouched_for

logger = logging.getLogger(__name__)

CLOCK_SKEW = 60


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def get_provider(self, request: HttpRequest, provider: str, client_id: str | None = None) -> Any:
        found = super().get_provider(request, provider, client_id)
        # The desk takes every new login for a recent sign-in, so the provider must not pass on an old one.
        found.app.settings["auth_params"] = {"max_age": int(RECENT.total_seconds())}
        return found

    @contextmanager
    def get_requests_session(self) -> Iterator[Session]:
        """allauth lets a provider that is down, or a wrong issuer, surface as a server error."""
        try:
            with super().get_requests_session() as session:
                yield session
        except RequestException as error:
            logger.warning("The provider at SESSIONDESK_OIDC_URL gave no usable answer: %s", type(error).__name__)
            message = gettext(
                "The identity provider refused, could not be reached, or the attempt was too old. "
                "You are not signed in."
            )
            raise Unavailable(message) from None

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        sociallogin.state["process"] = "login"  # allauth could also tie any account there to whoever is signed in.
        signed_in_at = sociallogin.account.extra_data.get("id_token", {}).get("auth_time", time.time())
        if time.time() - signed_in_at > RECENT.total_seconds() + CLOCK_SKEW:
            raise Forbidden(gettext("Your sign-in at the identity provider is too old. Sign out there first."))
        if not sociallogin.is_existing:
            _link(request, sociallogin)

    def on_authentication_error(self, request: HttpRequest, provider: Any, exception: Any = None, **more: Any) -> None:
        if exception:  # Only its kind: its text can quote the provider's reply, tokens and all.
            logger.warning("Single sign-on failed: %s", type(exception).__name__)


@writing()
def _link(request: HttpRequest, sociallogin: SocialLogin) -> None:
    verified = [each.email for each in sociallogin.email_addresses if each.verified]
    if not verified:
        raise Forbidden(gettext("The identity provider did not vouch for your e-mail address."))
    page, _, query = sociallogin.state.get("next", "").partition("?")
    invitation = QueryDict(query).get("token", "").strip() if page == reverse("invitation") else ""
    user = account_vouched_for(email=verified[0], invitation=invitation)
    if user.socialaccount_set.exists():  # type: ignore[attr-defined]
        raise Forbidden(gettext("This address's account is tied to somebody else at the identity provider."))
    sociallogin.connect(request, user)
    if invitation:
        del sociallogin.state["next"]
    news = gettext("From now on you sign in with %s, and have no password here.")
    messages.info(request, news % sociallogin.provider.name)
