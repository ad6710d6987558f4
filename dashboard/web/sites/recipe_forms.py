"""A recipe as text, and its everyday keys as a form."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from sessions_app.actions.kinds import Tier, kinds_in
from sessions_app.actions.policy import version_of
from sessions_app.sessions.models import Site


class Words(forms.CharField):
    """Several values, however they are separated. Numbers become numbers, as they would be typed in TOML."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        words = re.findall(r"[^\s,;]+", self.prepare_value(value) or "")
        return [int(word) if re.fullmatch(r"[0-9]{1,9}", word) else word for word in words]


def _text(label: object, hint: object = "", field: type[forms.Field] = forms.CharField) -> forms.Field:
    options: dict[str, Any] = {"label": label, "help_text": hint}
    return field(required=False, **options)


def _method() -> forms.Field:
    choices = [("", "POST"), *((method, method) for method in ("GET", "PUT", "DELETE"))]
    return forms.ChoiceField(label=_("Method"), choices=choices, required=False)


# Fields are named after their keys, so a refusal that names a key lands beside its field.
SECTIONS: list[tuple[object, object, dict[str, forms.Field]]] = [
    (
        _("Checking a login"),
        _("A page that only a signed-in browser can see. The desk uses it to prove that a login has ended."),
        {
            "probe.path": _text(_("Page"), _("Such as /account/")),
            "probe.signed_in_text": _text(_("Text on it when signed in"), _("Such as Log out. Case matters.")),
            "probe.signed_out_status": _text(_("Status when signed out"), _("Such as 302 or 401"), Words),
            "probe.signed_out_location": _text(_("Where a signed-out browser is sent"), _("Such as /login")),
            "probe.signed_out_text": _text(_("Text on it when signed out"), _("Needed if the status is 200.")),
        },
    ),
    (
        _("Logging out"),
        _("The request that ends a login. The usual form tokens are added to it."),
        {"logout.path": _text(_("Path"), _("Such as /logout/")), "logout.method": _method()},
    ),
    (
        _("Site tenant"),
        _("Only for a site where one login acts for several organisations."),
        {
            "tenant.path": _text(_("Page that tells the current one"), _("Such as /api/me")),
            "tenant.json_path": _text(_("Where its JSON has the name"), _("Such as company.slug")),
            "tenant.segment": _text(_("Paths that name one"), _("Such as /companies/{tenant}/")),
            "tenant.fields": _text(_("Fields that name one"), _("Such as company, org_id"), Words),
            "tenant.switch": _text(_("Path that switches it"), _("Such as /switch")),
        },
    ),
    (
        _("Pages for people"),
        _("Where a person is sent to do what agents may not. Give paths or full addresses."),
        {f"links.{kind.value}": _text(kind.label) for kind in kinds_in(Tier.DENIED)}
        | {"links.security": _text(_("See and end logins"))},
    ),
    (
        _("Reach"),
        _("What a hosted browser on this site may talk to, and what its badge says."),
        {
            "environment": _text(_("Environment"), _("One word, such as production or sandbox")),
            "extra_origins": _text(_("Other origins of this site"), _("Only those outside its domain"), Words),
            "identity_providers": _text(_("Identity providers"), _("Origins that take part in signing in"), Words),
            "keep_provider_cookies": _text(_("Keep the provider's cookies after sign-in"), "", forms.BooleanField),
            "websockets": _text(_("Allow WebSockets, which the gate does not inspect"), "", forms.BooleanField),
        },
    ),
]
FIELDS = {key: field for _title, _hint, fields in SECTIONS for key, field in fields.items()}


class SiteEdit(forms.Form):
    seen = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, data: Any = None, files: Any = None, *, site: Site) -> None:
        super().__init__(data, files, initial={"seen": version_of(site), "text": site.recipe_text})


class RecipeText(SiteEdit):
    text = forms.CharField(
        label=_("Recipe"),
        required=False,
        strip=False,  # Errors give line numbers.
        widget=forms.Textarea({"class": "mono", "rows": 24, "spellcheck": "false"}),
    )


class RecipeValues(SiteEdit):
    def __init__(self, *args: Any, site: Site) -> None:
        super().__init__(*args, site=site)
        self.fields |= deepcopy(FIELDS)
        self.initial = {**self.initial, **{key: _value(site.recipe, key) for key in FIELDS}}

    def sections(self) -> Iterator[tuple[object, object, list[forms.BoundField]]]:
        return ((title, hint, [self[key] for key in fields]) for title, hint, fields in SECTIONS)

    def changes(self) -> dict[str, object]:
        return {key: self.cleaned_data[key] for key in self.changed_data if key in FIELDS}


def _value(recipe: dict[str, Any], dotted: str) -> object:
    section, _dot, key = dotted.rpartition(".")
    value = (recipe.get(section, {}) if section else recipe).get(key)
    return "" if (dotted, value) == ("logout.method", "POST") else value
