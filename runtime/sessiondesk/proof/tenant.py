"""The site tenant as the site's own server tells it, and requests that still carry another."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from .credential import Credential
from .reply import dig
from .site import Site

# The name goes into the badge, where "|" would let a site's user forge the other facts.
NAME = re.compile(r"[^|]{1,100}")


def site_tenant(site: Site, credential: Credential) -> str | None:
    """None when it is not known: no look-up in the recipe, signed out, or no clear answer."""
    lookup = site.recipe.get("tenant")
    if not lookup or not (reply := site.get(lookup["path"], credential)).ok:
        return None
    if "json_path" in lookup:
        name = dig(reply.text, lookup["json_path"])
    elif "header" in lookup:
        name = reply.headers.get(lookup["header"], "")
    else:
        names = set(_pattern(lookup["text"], r"[^<>\"'\n]").findall(reply.text))
        name = names.pop() if len(names) == 1 else ""
    return name.strip() if NAME.fullmatch(name.strip()) and name.isprintable() else None


def other_tenant(recipe: Mapping[str, Any], current: str | None, url: str, fields: object = ()) -> str | None:
    """A site tenant that the request names and that is not the current one, if there is any.

    `fields` is the body: (name, value) pairs, or parsed JSON. While `current` is not known, any name counts.
    """
    lookup, address = recipe.get("tenant", {}), urlsplit(url)
    if address.path == lookup.get("switch"):
        return None
    values = _leaves([*parse_qsl(address.query), fields])
    named = [*_in_path(lookup, address.path), *(value for name, value in values if _holds_tenant(lookup, name))]
    return next((name for name in named if name.strip().casefold() not in ("", (current or "").casefold())), None)


def _pattern(template: str, character: str, flags: int = 0) -> re.Pattern[str]:
    before, _, after = template.partition("{tenant}")
    return re.compile(f"{re.escape(before)}({character}{{1,200}}{'?' if after else ''}){re.escape(after)}", flags)


def _in_path(lookup: Mapping[str, Any], path: str) -> list[str]:
    if "segment" not in lookup:
        return []
    as_the_site_reads_it = posixpath.normpath("/" + unquote(path).lstrip("/")) + "/"
    found = _pattern(lookup["segment"], "[^/]", re.IGNORECASE).match(as_the_site_reads_it)
    return [found[1]] if found else []


def _holds_tenant(lookup: Mapping[str, Any], name: str) -> bool:
    """`company` also names `order[company]` and `order.company`."""
    return any(_dotted(name).endswith(_dotted(wanted)) for wanted in lookup.get("fields", []))


def _dotted(name: str) -> str:
    return "".join(f".{part}" for part in re.findall(r"[^.\[\]]+", name.lower()) if not part.isdigit())


def _leaves(body: object) -> Iterator[tuple[str, str]]:
    waiting = [("", body)]
    while waiting:
        name, value = waiting.pop()
        if isinstance(value, Mapping):
            waiting.extend(_named(name, value))
        elif isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], str):
            waiting.append((value[0], value[1]))
        elif isinstance(value, list | tuple):
            waiting.extend((name, item) for item in value)
        elif value is not None:
            yield name, str(value)


def _named(parent: str, values: Mapping[str, object]) -> list[tuple[str, object]]:
    # Only the end of a name is compared, and keeping all of it would be quadratic in the nesting.
    return [(f"{parent[-500:]}.{name}", value) for name, value in values.items()]
