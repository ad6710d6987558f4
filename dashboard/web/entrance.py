"""Where one-time links lead: setting the desk up, joining a tenant, and choosing a new password."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.account_forms import PASSWORD_RULES
from dashboard.web.core.forms import form_for, refusals_on, render_form
from dashboard.web.core.pages import public
from sessions_app.tenants import links
from sessions_app.tenants.logins.people import switch_tenant
from sessions_app.tenants.models import Link, Membership, User


class NewPasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Choose a password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=PASSWORD_RULES,
    )


class TenantForm(forms.Form):
    name = forms.CharField(label=_("Organisation"), max_length=100)
    slug = forms.CharField(
        label=_("Short name (optional)"),
        required=False,
        max_length=40,
        help_text=_("What agents read in the badge, such as acme. It cannot be changed later."),
    )

    def clean_slug(self) -> str:
        name = self.cleaned_data.get("name", "")
        slug = str(self.cleaned_data["slug"] or slugify(name)[:40])
        if name and not slug:
            raise ValidationError(gettext("This name has no Latin letters, so enter a short name, such as acme."))
        return slug


class SetupForm(TenantForm, NewPasswordForm):
    email = forms.EmailField(label=_("Your e-mail address"), widget=forms.EmailInput({"autocomplete": "username"}))
    field_order = ["name", "slug", "email"]


class OwnPasswordForm(forms.Form):
    """An account that is in no tenant cannot sign in, so it proves itself here."""

    password = forms.CharField(
        label=_("Your password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, *args: Any, visit: Any, email: str) -> None:
        super().__init__(*args)
        self.visit, self.email = visit, email

    def clean(self) -> dict[str, Any]:
        password = self.cleaned_data.get("password", "")
        if user := get_adapter().authenticate(self.visit, email=self.email, password=password):
            return {"signed_in": user}
        raise ValidationError(gettext("That is not this account's password."))


@public
def setup(request: Any, token: str) -> HttpResponse:
    links.read_link(token, Link.Purpose.SETUP)
    form = form_for(request, SetupForm)
    if form.is_valid():
        with refusals_on(form):
            return _enter(request, links.set_up(token=token, **form.cleaned_data))
    title, lede = gettext("Set up your desk"), gettext("You will be its first admin.")
    return render_form(request, form, title=title, lede=lede, button=gettext("Create the desk"))


@public
def invitation(request: Any) -> HttpResponse:
    token = request.GET.get("token", "").strip()
    link = links.read_link(token, Link.Purpose.INVITATION)
    signed_in = request.user if request.user.is_authenticated and request.user.email == link.email else None
    has_account = User.objects.filter(email=link.email).exists()
    form: forms.Form = form_for(request, forms.Form if signed_in else NewPasswordForm)
    if has_account and not signed_in:
        form = form_for(request, OwnPasswordForm, visit=request, email=link.email)
    if form.is_valid():
        with refusals_on(form):
            return _enter(
                request, links.accept_invitation(token=token, **{"signed_in": signed_in, **form.cleaned_data})
            )
    may_sign_in = not signed_in and (has_account or bool(settings.SINGLE_SIGN_ON))
    return render_form(request, form, "entrance/invitation.html", link=link, may_sign_in=may_sign_in)


@public
def reset(request: Any) -> HttpResponse:
    token = request.GET.get("token", "").strip()
    link = links.read_link(token, Link.Purpose.RESET)
    form = form_for(request, NewPasswordForm)
    if form.is_valid():
        with refusals_on(form):
            user = links.reset_password(token=token, **form.cleaned_data)
            messages.success(request, gettext("Your password is changed, and your other logins have ended."))
            return _sign_in(request, user)
    return render_form(request, form, title=gettext("Reset your password"), lede=link.email, button=gettext("Save"))


def _enter(request: Any, membership: Membership) -> HttpResponse:
    messages.success(request, gettext("Welcome to %s.") % membership.tenant.name)
    if request.viewer and request.user == membership.owner:
        switch_tenant(request.viewer, slug=membership.tenant.slug)
        return redirect("home")
    return _sign_in(request, membership.owner)


def _sign_in(request: Any, user: User) -> HttpResponse:
    """Through allauth, so that a link never gets round a second factor."""
    response: HttpResponse = perform_login(request, user)
    return response


urlpatterns = [
    path("setup/<str:token>/", setup, name="setup"),
    path("join/", invitation, name="invitation"),
    path("reset/", reset, name="reset"),
]
