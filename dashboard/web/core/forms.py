from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from dashboard.web.core.retelling import retell
from sessions_app.core.errors import Conflict, Invalid, TooLarge, TooMany

Form = TypeVar("Form", bound=forms.BaseForm)


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def form_for(request: HttpRequest, form_class: type[Form], **options: Any) -> Form:
    """Bound to what was posted. On a GET it is unbound, and so not valid."""
    if request.method == "POST":
        return form_class(request.POST, request.FILES, **options)
    return form_class(**options)


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a rule's refusal on the form, beside the field that it names, so that nothing typed is lost."""
    try:
        yield
    except (Invalid, Conflict, TooLarge, TooMany) as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, retell(refusal.message))


def render_form(
    request: HttpRequest, form: forms.BaseForm, template: str = "components/form_page.html", **facts: object
) -> HttpResponse:
    """The default template takes `title`, `lede`, `button` and `back` (a URL)."""
    return render(request, template, {"form": form, **facts}, status=422 if form.errors else 200)


def confirm(request: HttpRequest, template: str = "components/confirm.html", **facts: object) -> HttpResponse:
    """Ask before an act. The default template takes `title`, `effects` (sentences), `button` and `back` (a URL)."""
    return render(request, template, facts)
