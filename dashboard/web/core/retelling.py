"""Translates what the runtime has already put into English words, such as a host's account of a verdict."""

import re

from django.utils.translation import gettext

from sessiondesk.phrases import WITH_BLANKS


def retell(text: str) -> str:
    """The phrase that the text was made from, translated and filled in again. Unknown text stays as it is."""
    for phrase in sorted(WITH_BLANKS, key=len, reverse=True):
        if found := re.fullmatch(re.escape(phrase).replace(r"\{\}", "(.+?)"), text):
            return gettext(phrase).format(*map(retell, found.groups()))
    return gettext(text)
