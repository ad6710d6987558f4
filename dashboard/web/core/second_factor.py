"""How allauth's authenticator apps and recovery codes fit the desk."""

from typing import Any

from allauth.mfa import signals
from allauth.mfa.adapter import DefaultMFAAdapter
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from sessions_app.core.sealing import seal, unseal
from sessions_app.tenants.second_factor import note_factor_change

EVENTS = {
    signals.authenticator_added: "account.second_factor_added",
    signals.authenticator_removed: "account.second_factor_removed",
    signals.authenticator_reset: "account.recovery_codes_replaced",
}


class Adapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": _("That code is wrong, or has been used. Wait for the app's next one."),
    }

    def encrypt(self, text: str) -> str:
        return seal(text, purpose="second factor")

    def decrypt(self, encrypted_text: str) -> str:
        return unseal(encrypted_text, purpose="second factor")


@receiver(list(EVENTS))
def _changed(signal: Any, request: Any, authenticator: Any, **details: object) -> None:
    # Recovery codes come and go with the app, and are no news of their own.
    if authenticator.type == "totp" or signal is signals.authenticator_reset:
        note_factor_change(EVENTS[signal], actor=request.viewer.actor, login_id=request.viewer.login_id)
