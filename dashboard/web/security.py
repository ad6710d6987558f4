"""The tenant's sign-in security: second factors, and its members' logins to the desk."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext, ngettext

from dashboard.web.core.forms import confirm
from dashboard.web.core.pages import ADMINS, PageRequest, page
from dashboard.web.core.paging import paginate
from sessions_app.tenants.logins.people import end_member_logins
from sessions_app.tenants.models import Membership
from sessions_app.tenants.second_factor import has_second_factor, remove_second_factor, require_second_factor


@page(roles=ADMINS)
def security(request: PageRequest) -> HttpResponse:
    members = Membership.visible_to(request.actor).annotate(has_factor=has_second_factor("owner_id"))
    facts = {
        "me": members.select_related("tenant").get(owner_id=request.actor.user_id),
        "without": members.filter(has_factor=False).count(),
        "page": paginate(request, members.select_related("owner"), "owner__email"),
    }
    return render(request, "security/tenant.html", facts)


@page(roles=ADMINS, recent=True)
def requirement(request: PageRequest, required: bool) -> HttpResponse:
    if request.method == "POST":
        require_second_factor(actor=request.actor, required=required)
        return redirect("tenant_security")
    if required:
        title, button = gettext("Require a second factor?"), gettext("Require it")
        effect = gettext("Members without one can see and approve nothing in this tenant until they add one.")
    else:
        title, button = gettext("Stop requiring a second factor?"), gettext("Stop requiring it")
        effect = gettext("Members who have one go on using it.")
    tone = "primary" if required else "danger"
    return confirm(request, title=title, effects=[effect], button=button, tone=tone, back=reverse("tenant_security"))


@page(roles=ADMINS, recent=True)
def remove_factor(request: PageRequest, membership_id: UUID) -> HttpResponse:
    email = Membership.find(request.actor, membership_id).owner.email
    if request.method == "POST":
        remove_second_factor(actor=request.actor, membership_id=membership_id)
        messages.success(request, gettext("The second factor of %s is removed.") % email)
        return redirect("tenant_security")
    effects = [
        gettext("Do this only when you are sure that it is this person who asks."),
        gettext("Their logins to the desk end, and they sign in without a code until they add a new factor."),
    ]
    title, button = gettext("Remove the second factor of %s?") % email, gettext("Remove it")
    return confirm(request, title=title, effects=effects, button=button, back=reverse("tenant_security"))


@page(roles=ADMINS, recent=True)
def sign_out(request: PageRequest, membership_id: UUID | None = None) -> HttpResponse:
    title = gettext("Sign every member out?")
    if membership_id:
        title = gettext("Sign %s out?") % Membership.find(request.actor, membership_id).owner.email
    if request.method == "POST":
        count = end_member_logins(request.viewer, membership_id=membership_id)
        messages.success(request, ngettext("Ended %d login.", "Ended %d logins.", count) % count)
        return redirect("tenant_security")
    effects = [gettext("Their logins to the desk end, except this one."), gettext("Their agents' sessions go on.")]
    return confirm(request, title=title, effects=effects, button=gettext("End logins"), back=reverse("tenant_security"))


urlpatterns = [
    path("security/", security, name="tenant_security"),
    path("security/require/", requirement, {"required": True}, name="require_second_factor"),
    path("security/relax/", requirement, {"required": False}, name="relax_second_factor"),
    path("security/sign-out/", sign_out, name="sign_out_members"),
    path("security/<uuid:membership_id>/sign-out/", sign_out, name="sign_out_members"),
    path("security/<uuid:membership_id>/remove-factor/", remove_factor, name="remove_second_factor"),
]
