import unicodedata

from django.utils.translation import gettext

from sessions_app.core.errors import Invalid


def tidy(text: str) -> str:
    """One line with single spaces, less the invisible characters that could make it read as something else."""
    line = " ".join(text.split())
    return line if line.isprintable() else "".join(filter(str.isprintable, line))


def fold(text: str) -> str:
    """The form in which names are compared, so that "Cart  17" and "cart 17" are one thing."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def required(text: str, *, field: str, limit: int) -> str:
    line = tidy(text)
    if not 0 < len(line) <= limit:
        raise Invalid(gettext("Give between 1 and %(limit)d characters.") % {"limit": limit}, field=field)
    return line
