"""The one-time links that an admin makes, copies and passes on: invitations and password resets."""

from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.forms import confirm, form_for, refusals_on, render_form
from dashboard.web.core.pages import ADMINS, PageRequest, page
from dashboard.web.members import RoleForm
from sessions_app.core.scoping import one
from sessions_app.tenants import links
from sessions_app.tenants.models import Link, Membership


class InviteForm(RoleForm):
    email = forms.EmailField(label=_("E-mail address"), max_length=254)
    field_order = ["email"]


@page(roles=ADMINS, recent=True)
def invite(request: PageRequest) -> HttpResponse:
    form = form_for(request, InviteForm)
    if form.is_valid():
        with refusals_on(form):
            return _show(request, links.invite(actor=request.actor, **form.cleaned_data), Link.Purpose.INVITATION)
    title, lede = gettext("Invite someone"), gettext("You get a link to pass on. The desk sends no e-mail for this.")
    return render_form(request, form, title=title, lede=lede, button=gettext("Create link"), back=reverse("members"))


@page(roles=ADMINS)
def withdraw(request: PageRequest, link_id: UUID) -> HttpResponse:
    link = one(links.open_invitations(request.actor), link_id)
    if request.method == "POST":
        links.withdraw_invitation(actor=request.actor, link_id=link_id)
        messages.success(request, gettext("The invitation of %s no longer works.") % link.email)
    return redirect("members")


@page(roles=ADMINS, recent=True)
def issue_reset(request: PageRequest, membership_id: UUID) -> HttpResponse:
    email = Membership.find(request.actor, membership_id).owner.email
    if request.method == "POST":
        return _show(request, links.issue_reset(actor=request.actor, membership_id=membership_id), Link.Purpose.RESET)
    title, back = gettext("Create a reset link for %s?") % email, reverse("member", args=[membership_id])
    effects = [gettext("Whoever has the link can set this account's password. The old one works until then.")]
    return confirm(request, title=title, effects=effects, button=gettext("Create link"), tone="primary", back=back)


def _show(request: PageRequest, token: str, purpose: Link.Purpose) -> HttpResponse:
    # In the query, which Django's logs leave out.
    url = f"{settings.PUBLIC_URL}{reverse(purpose.value)}?token={token}"
    return render(request, "members/link.html", {"url": url, "link": links.read_link(token, purpose)})


urlpatterns = [
    path("members/invite/", invite, name="invite"),
    path("members/invitations/<uuid:link_id>/withdraw/", withdraw, name="withdraw_invitation"),
    path("members/<uuid:membership_id>/reset/", issue_reset, name="issue_reset"),
]
