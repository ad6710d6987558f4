"""A person's language, and what their browser keeps."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.forms import form_for, render_form
from dashboard.web.core.pages import PageRequest, page
from sessions_app.tenants.languages import choose_language


class LanguageForm(forms.Form):
    language = forms.ChoiceField(
        label=_("Language"),
        choices=[("", _("The same as my browser")), *settings.LANGUAGES],
        required=False,
        widget=forms.RadioSelect,
        help_text=_("For these pages and your mail, in all your tenants."),
    )


@page(any_factor=True)
def preferences(request: PageRequest) -> HttpResponse:
    form = form_for(request, LanguageForm, initial={"language": request.viewer.language})
    if not form.is_valid():
        return render_form(request, form, "logins/preferences.html")
    language = form.cleaned_data["language"]
    choose_language(actor=request.actor, language=language)
    with translation.override(language or translation.get_language_from_request(request)):
        messages.success(request, gettext("Your language is saved."))
    return redirect("preferences")


urlpatterns = [path("preferences/", preferences, name="preferences")]
