"""The tenant's members: their roles, and taking their access away."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.forms import confirm, form_for, refusals_on, render_form
from dashboard.web.core.pages import ADMINS, OVERSEERS, PageRequest, page
from dashboard.web.core.paging import paginate
from sessions_app.core.actors import Role
from sessions_app.core.text import fold
from sessions_app.lifecycle import access
from sessions_app.sessions.models import Session
from sessions_app.tenants import links, people
from sessions_app.tenants.models import Agent, Membership

ROLES = {
    Role.MEMBER: _("Member: runs agents, and sees and ends their own sessions"),
    Role.ADMIN: _("Admin: also ends anyone's sessions, and manages members, sites and policy"),
    Role.AUDITOR: _("Auditor: reads everything, including what tasks did, and changes nothing"),
}


class RoleForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=ROLES, widget=forms.RadioSelect, initial=Role.MEMBER)


@page(roles=OVERSEERS)
def members(request: PageRequest) -> HttpResponse:
    text = fold(request.GET.get("q", ""))[:254]
    found = Membership.visible_to(request.actor).filter(owner__email__contains=text).select_related("owner")
    invited = links.open_invitations(request.actor).order_by("email") if request.actor.is_admin else []
    facts = {"members": paginate(request, found, "owner__email"), "invitations": invited, "text": text}
    return render(request, "members/list.html", facts)


@page(roles=OVERSEERS)
def member(request: PageRequest, membership_id: UUID) -> HttpResponse:
    actor = request.actor
    membership = Membership.find(actor, membership_id)
    facts = {
        "member": membership,
        "live": Session.visible_to(actor).filter(Session.live(timezone.now()), owner_id=membership.owner_id).count(),
        "keys": Agent.visible_to(actor).filter(owner_id=membership.owner_id, revoked_at=None).count(),
    }
    return render(request, "members/detail.html", facts)


@page(roles=ADMINS, recent=True)
def change_role(request: PageRequest, membership_id: UUID) -> HttpResponse:
    membership = Membership.find(request.actor, membership_id)
    form = form_for(request, RoleForm, initial={"role": membership.role})
    back = reverse("member", args=[membership_id])
    if form.is_valid():
        with refusals_on(form):
            access.change_role(actor=request.actor, membership_id=membership_id, **form.cleaned_data)
            messages.success(request, gettext("The role is saved."))
            return redirect("home" if membership.owner_id == request.actor.user_id else back)
    title = gettext("The role of %s") % membership.owner.email
    lede = gettext("Becoming an auditor ends their sessions. An admin who steps down loses their service agents.")
    return render_form(request, form, title=title, lede=lede, button=gettext("Save"), back=back)


@page(roles=ADMINS, recent=True)
def remove(request: PageRequest, membership_id: UUID) -> HttpResponse:
    email = Membership.find(request.actor, membership_id).owner.email
    if request.method == "POST":
        access.remove_member(actor=request.actor, membership_id=membership_id)
        messages.success(request, gettext("%s is no longer a member.") % email)
        return redirect("members")
    effects = [
        gettext("Their sessions in this tenant end, their keys are revoked, and their open tabs stop, all at once."),
        gettext("Their history stays. To come back they need a new invitation."),
    ]
    title = gettext("Remove %(email)s from %(tenant)s?") % {"email": email, "tenant": request.viewer.tenant_name}
    back = reverse("member", args=[membership_id])
    return confirm(request, title=title, effects=effects, button=gettext("Remove member"), back=back)


@page(roles=ADMINS, recent=True)
def disable(request: PageRequest, membership_id: UUID) -> HttpResponse:
    email, back = Membership.find(request.actor, membership_id).owner.email, reverse("member", args=[membership_id])
    if request.method == "POST":
        access.disable_account(actor=request.actor, membership_id=membership_id)
        messages.success(request, gettext("The account of %s is disabled.") % email)
        return redirect(back)
    effects = [
        gettext("They are signed out everywhere, and cannot sign in until the account is enabled again."),
        gettext("In all of their tenants, their sessions end and their keys are revoked for good."),
    ]
    title = gettext("Disable the account of %s?") % email
    return confirm(request, title=title, effects=effects, button=gettext("Disable account"), back=back)


@page(roles=ADMINS, recent=True)
def enable(request: PageRequest, membership_id: UUID) -> HttpResponse:
    email, back = Membership.find(request.actor, membership_id).owner.email, reverse("member", args=[membership_id])
    if request.method == "POST":
        people.enable_account(actor=request.actor, membership_id=membership_id)
        messages.success(request, gettext("%s can sign in again.") % email)
        return redirect(back)
    title, effects = gettext("Enable the account of %s?") % email, [gettext("Their agents will need new keys.")]
    return confirm(request, title=title, effects=effects, button=gettext("Enable account"), tone="primary", back=back)


urlpatterns = [
    path("members/", members, name="members"),
    path("members/<uuid:membership_id>/", member, name="member"),
    path("members/<uuid:membership_id>/role/", change_role, name="change_role"),
    path("members/<uuid:membership_id>/remove/", remove, name="remove_member"),
    path("members/<uuid:membership_id>/disable/", disable, name="disable_account"),
    path("members/<uuid:membership_id>/enable/", enable, name="enable_account"),
]
