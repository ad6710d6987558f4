from typing import Any

from django import forms
from django.conf import settings
from django.utils.text import format_lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dashboard.web.core.retelling import retell
from sessiondesk.doctor import Dialect
from sessiondesk.doctor.comparison import Session
from sessiondesk.doctor.keys import PARTS

LIMIT = _("Choose a file of up to {size} MB. For a larger one, run sessiondesk doctor on the command line.")
WITHIN_LIMIT = format_lazy(LIMIT, size=settings.FILE_UPLOAD_MAX_MEMORY_SIZE // 2**20)
SUGGESTED = {"list": "session-ids", "autocomplete": "off", "placeholder": _("Session id")}


class PairForm(forms.Form):
    first = forms.CharField(label=_("Session A"), required=False, widget=forms.TextInput(SUGGESTED))
    second = forms.CharField(label=_("Session B"), required=False, widget=forms.TextInput(SUGGESTED))

    def choose(self, sessions: list[Session]) -> list[Session]:
        """Up to two: the ones named, and for a blank the first that is left."""
        named: dict[str, Session] = {}
        for name in ("first", "second"):
            if wanted := self.cleaned_data.get(name):
                matches = (each for each in sessions if each.key.session_id == wanted and each not in named.values())
                if found := next(matches, None):
                    named[name] = found
                else:
                    self.add_error(name, gettext("The log has no other session with this id."))
        rest = (each for each in sessions if each not in named.values())
        return [each for name in ("first", "second") if (each := named.get(name) or next(rest, None))]


class UploadForm(PairForm):
    # A file over the limit is dropped as it arrives, and so shows as a missing one.
    log = forms.FileField(
        label=_("Log file"),
        help_text=WITHIN_LIMIT,
        allow_empty_file=True,
        error_messages={"required": _("No file arrived, or it was too large.")},
    )
    names = forms.CharField(
        label=_("Field names"),
        required=False,
        help_text=_("One a line, ours first: session_id=ctx.chat"),
        widget=forms.Textarea({"rows": 2, "class": "mono"}),
    )
    values = forms.CharField(
        label=_("Operations and scopes"),
        required=False,
        help_text=_("One a line, the store's word first: lookup=read"),
        widget=forms.Textarea({"rows": 2, "class": "mono"}),
    )
    without = forms.MultipleChoiceField(
        label=_("Parts that the store's key does not have"),
        required=False,
        choices=[(part, part) for part in PARTS[:2]],
        widget=forms.CheckboxSelectMultiple,
    )

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        names, values = (filter(str.strip, given.get(name, "").splitlines()) for name in ("names", "values"))
        try:
            return given | {"dialect": Dialect.parse(names, values, given.get("without", ()))}
        except ValueError as error:
            raise forms.ValidationError(retell(str(error))) from None
