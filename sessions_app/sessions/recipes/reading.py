"""From an admin's TOML to the JSON that is stored and sent to browser hosts."""

import tomllib
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from .schema import Recipe

MAX_LENGTH = 64_000
# The TOML reader's time is quadratic in the parts of a dotted key, which a line's length bounds.
MAX_LINE_LENGTH = 2_000
PLAIN_WORDS = {
    "missing": gettext_noop("is required"),
    "extra_forbidden": gettext_noop("is not a recipe key"),
    "model_type": gettext_noop("must be a table"),
    "string_pattern_mismatch": gettext_noop("contains a character that is not allowed here"),
    "string_type": gettext_noop("must be text in quotation marks"),
    "int_parsing": gettext_noop("must be a whole number"),
    "string_too_short": gettext_noop("is empty"),
}


class RecipeError(ValueError):
    """The recipe cannot be used. The message names the key or the line."""


def parse_recipe(toml_text: str) -> dict[str, Any]:
    """The recipe as JSON data, with defaults filled in and absent sections left out."""
    _check_size(toml_text)
    try:
        data = tomllib.loads(toml_text.removeprefix("\ufeff"))
    except RecursionError:
        raise RecipeError(_("The recipe is nested too deeply.")) from None
    except tomllib.TOMLDecodeError as error:
        last_line = f"line {len(toml_text.splitlines())}"
        raise RecipeError(_("Not valid TOML: %s") % str(error).replace("end of document", last_line)) from None
    return check_recipe(data)


def check_recipe(data: Mapping[str, Any]) -> dict[str, Any]:
    """The same for a recipe that is data already, such as a form's."""
    try:
        return Recipe.model_validate(data).model_dump(mode="json", exclude_none=True)
    except ValidationError as error:
        raise RecipeError("; ".join(_describe(problem) for problem in error.errors()[:5])) from None


def _check_size(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise RecipeError(_("A recipe may have at most %s characters.") % f"{MAX_LENGTH:,}")
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE_LENGTH:
            facts = {"number": number, "most": f"{MAX_LINE_LENGTH:,}"}
            raise RecipeError(_("The recipe's line %(number)d is longer than %(most)s characters.") % facts)


def _describe(problem: ErrorDetails) -> str:
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part:.60}" for part in problem["loc"])
    message = _(PLAIN_WORDS.get(problem["type"]) or problem["msg"].removeprefix("Value error, "))
    return f"{key[1:]}: {message}" if key else message
