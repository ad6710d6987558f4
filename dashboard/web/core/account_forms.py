"""allauth's forms, labelled as the desk's own are."""

from typing import Any

from allauth.account import forms as account
from allauth.mfa.base import forms as mfa
from allauth.mfa.totp import forms as totp
from django import forms
from django.utils.translation import gettext_lazy as _

PASSWORD_RULES = _("Use 8 characters or more. A common password is refused, as is one of digits alone.")
LABELS = {
    "oldpassword": _("Current password"),
    "password1": _("New password"),
    "password2": _("New password, again"),
    "code": _("Code"),
}


class Plain(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, field in self.fields.items():
            field.label = LABELS.get(name, field.label)
            field.widget.attrs.pop("placeholder", None)  # It only repeats the label.
        if "password1" in self.fields:
            self.fields["password1"].help_text = PASSWORD_RULES


class LoginForm(Plain, account.LoginForm): ...  # type: ignore[misc]


class ChangePasswordForm(Plain, account.ChangePasswordForm): ...  # type: ignore[misc]


class SetPasswordForm(Plain, account.SetPasswordForm): ...  # type: ignore[misc]


class ReauthenticateForm(Plain, account.ReauthenticateForm): ...  # type: ignore[misc]


class AuthenticateForm(Plain, mfa.AuthenticateForm): ...  # type: ignore[misc]


class ActivateTOTPForm(Plain, totp.ActivateTOTPForm): ...  # type: ignore[misc]


class ReauthenticateByCodeForm(Plain, mfa.ReauthenticateForm): ...  # type: ignore[misc]
