"""The kinds of value in a recipe. Each tidies what people type and refuses the rest."""

import re
from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from sessiondesk.addresses import Address

PLACEHOLDER = "{tenant}"


def origin_of(text: str) -> str:
    return Address.parse(text).origin


def _path(text: str) -> str:
    # Browsers read "//host" and "/\host" as another site.
    if re.search(r"^//|^[\w+.-]+:|[\s\\]", text):
        raise ValueError(_("must be a path on the site, such as /account/"))
    return text if text.startswith("/") else f"/{text}"


def _path_or_url(text: str) -> str:
    if not text.lower().startswith(("http://", "https://")):
        return _path(text)
    _, mark, fragment = text.partition("#")  # Single-page sites route by it.
    return Address.parse(text).url + mark + fragment


def _template(text: str) -> str:
    if text.count(PLACEHOLDER) != 1:
        raise ValueError(_("must contain %s once") % PLACEHOLDER)
    return text


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _upper(value: object) -> object:
    return value.strip().upper() if isinstance(value, str) else value


Listed = BeforeValidator(_listed)
Upper = BeforeValidator(_upper)

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500, pattern=r"^\P{Cc}*$")]
Word = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=40, pattern=r"^[\w-]+$")]
Header = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100, pattern=r"^[A-Za-z0-9_-]+$")]
Origin = Annotated[Text, AfterValidator(origin_of)]
Path = Annotated[Text, AfterValidator(_path)]
PathOrUrl = Annotated[Text, AfterValidator(_path_or_url)]
Template = Annotated[Text, AfterValidator(_template)]
PathTemplate = Annotated[Path, AfterValidator(_template)]
Origins = Annotated[list[Origin], Field(max_length=20), Listed]
Names = Annotated[list[Text], Field(max_length=20), Listed]
Fields = Annotated[dict[Text, Text], Field(max_length=20)]
# A 5xx says that the site is unwell, never that a login has ended.
Statuses = Annotated[list[Annotated[int, Field(ge=200, le=499)]], Field(min_length=1, max_length=10), Listed]
