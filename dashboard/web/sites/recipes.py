"""Editing a site's recipe, as a form or as TOML."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext

from dashboard.web.core.forms import form_for, refusals_on, render_form
from dashboard.web.core.pages import ADMINS, PageRequest, page
from dashboard.web.sites.recipe_forms import RecipeText, RecipeValues
from sessions_app.actions.policy import save_recipe, save_recipe_values
from sessions_app.sessions.models import Site


@page(roles=ADMINS)
def recipe_form(request: PageRequest, site_id: UUID) -> HttpResponse:
    site = Site.find(request.actor, site_id)
    form = form_for(request, RecipeValues, site=site)
    if form.is_valid():
        with refusals_on(form):
            seen = form.cleaned_data["seen"]
            save_recipe_values(actor=request.actor, site_id=site_id, values=form.changes(), seen=seen)
            return _saved(request, site)
    return _editor(request, form, site)


@page(roles=ADMINS)
def recipe_text(request: PageRequest, site_id: UUID) -> HttpResponse:
    site = Site.find(request.actor, site_id)
    form = form_for(request, RecipeText, site=site)
    if form.is_valid():
        with refusals_on(form):
            save_recipe(actor=request.actor, site_id=site_id, **form.cleaned_data)
            return _saved(request, site)
    return _editor(request, form, site)


def _saved(request: PageRequest, site: Site) -> HttpResponse:
    messages.success(request, gettext("The recipe is saved, and in force now."))
    return redirect("site", site.pk)


def _editor(request: PageRequest, form: forms.Form, site: Site) -> HttpResponse:
    ways = {"recipe_form": gettext("Form"), "recipe_text": "TOML"}
    tabs = [(url := reverse(name, args=[site.pk]), label, url == request.path) for name, label in ways.items()]
    return render_form(request, form, "sites/recipe.html", site=site, tabs=tabs, back=reverse("site", args=[site.pk]))
