"""What is recorded, from the allow-list that records it, and the tenant's choices about it."""

from typing import NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from dashboard.web.core.forms import form_for, refusals_on, render_form
from dashboard.web.core.pages import ADMINS, PageRequest, page
from sessiondesk.evidence.allow_list import INVENTORY
from sessiondesk.evidence.fields import Field
from sessions_app.tenants.limits import EVIDENCE_SETTINGS, set_limits
from sessions_app.tenants.models import Tenant

SettingsForm = forms.modelform_factory(Tenant, fields=EVIDENCE_SETTINGS)


class Row(NamedTuple):
    field: str
    about: str
    source: str
    sensitivity: str
    storage: str
    retention: str
    readers: str


def sections(tenant: Tenant) -> dict[str, list[Row]]:
    days = {name: getattr(tenant, name) for name in EVIDENCE_SETTINGS}
    days["history_days"] = max(tenant.history_days, tenant.retention_days)
    return {gettext(title): [_row(field, days) for field in fields] for title, fields in INVENTORY.items()}


def _row(field: Field, days: dict[str, int]) -> Row:
    terms = (field.about, field.source, field.sensitivity, field.storage, field.retention, field.readers)
    return Row(field.name, *(gettext(str(term)) % days for term in terms))


@page()
def inventory(request: PageRequest) -> HttpResponse:
    tenant = Tenant.objects.get(pk=request.actor.in_tenant)
    return render(request, "audit/inventory.html", {"sections": sections(tenant), "tenant": tenant})


@page(roles=ADMINS, recent=True)
def evidence_settings(request: PageRequest) -> HttpResponse:
    form = form_for(request, SettingsForm, instance=Tenant.objects.get(pk=request.actor.in_tenant))
    if form.is_valid():
        with refusals_on(form):
            set_limits(actor=request.actor, **form.cleaned_data)
            messages.success(request, gettext("The settings are saved."))
            return redirect("evidence_settings")
    return render_form(request, form, "audit/settings.html")
