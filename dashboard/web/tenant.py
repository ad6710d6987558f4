"""The tenant's limits, and adding another tenant."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.translation import gettext

from dashboard.web.core.forms import form_for, refusals_on, render_form
from dashboard.web.core.pages import ADMINS, PageRequest, page
from dashboard.web.entrance import TenantForm
from sessions_app.tenants.founding import found_tenant, require_may_found_tenant
from sessions_app.tenants.limits import LIMITS, set_limits
from sessions_app.tenants.models import Tenant

LimitsForm = forms.modelform_factory(Tenant, fields=LIMITS)


@page(roles=ADMINS)
def limits(request: PageRequest) -> HttpResponse:
    form = form_for(request, LimitsForm, instance=Tenant.objects.get(pk=request.actor.in_tenant))
    if form.is_valid():
        with refusals_on(form):
            set_limits(actor=request.actor, **form.cleaned_data)
            messages.success(request, gettext("The limits are saved."))
            return redirect("tenant_settings")
    lede = gettext("A change holds for sessions and approvals from then on.")
    return render_form(request, form, title=gettext("Limits"), lede=lede, button=gettext("Save"))


@page(roles=ADMINS, recent=True)
def new_tenant(request: PageRequest) -> HttpResponse:
    require_may_found_tenant(request.actor)
    form = form_for(request, TenantForm)
    if form.is_valid():
        with refusals_on(form):
            tenant = found_tenant(actor=request.actor, **form.cleaned_data)
            messages.success(request, gettext("%s is ready. Switch to it to invite its members.") % tenant.name)
            return redirect("tenants")
    lede = gettext("It shares nothing with the others. Everyone who is an admin of all of them is an admin of it too.")
    title, button = gettext("New tenant"), gettext("Create tenant")
    return render_form(request, form, title=title, lede=lede, button=button, back=reverse("tenants"))


urlpatterns = [
    path("settings/", limits, name="tenant_settings"),
    path("tenants/new/", new_tenant, name="new_tenant"),
]
