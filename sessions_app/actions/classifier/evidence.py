"""Reads a request's facts as concepts, kept apart by where they were found."""

import re
from collections.abc import Iterable
from itertools import dropwhile
from urllib.parse import unquote

from sessiondesk.addresses import Address
from sessiondesk.bodies import form_fields
from sessions_app.actions.classifier.facts import Facts
from sessions_app.actions.classifier.words import UNKNOWN, Concepts, Meanings, gist, read

Evidence = dict[str, set[Concepts]]

SOURCES = frozenset({"method", "route", "label", "field", "autocomplete", "form"})
MARKS = frozenset({"post", "put", "patch", "delete", "two_passwords", "item$", "numbered"})

# Applications with one entry script keep their route in the query: index.php?route=account/password.
ROUTING = re.compile(
    r"_?(?:action|act|do|op|cmd|task|route|rest_route|r|controller|module|mod|ac|[acm]|method|view|page|dispatch|"
    r"handler|execution|wc-ajax|operation|operationName|section|tab|mode|func|command|subaction|p)",
    re.IGNORECASE,
)
_AFTER_PEOPLE = re.compile(r"(/(?:users|members|customers)/)([^/]+)", re.IGNORECASE)
_ENDS_IN_NUMBER = re.compile(r"[12]\]?$")
_ID_LAST = re.compile(r"/[^/\d]*+\d[^/]*+(?<!/v\d)(?:/(?:edit|update|change))?/?$")
_PASSWORD = frozenset({"password$", "pass$", "retype"})
_NOT_A_PERSONS = frozenset({"secret_holder", "machine"})
_REPEATED = frozenset({"again", "numbered", "current", "new"})


def gather(facts: Facts, address: Address) -> Evidence:
    """`route` is the path and each GraphQL operation. `form` is what the fields show only together."""
    fields = {*facts.fields, *(name for name, _ in form_fields(address.query))}
    path = _AFTER_PEOPLE.sub(_name_as_id, address.path)
    return {
        "method": {frozenset({facts.method.strip().lower()})},
        "route": {_path(path, []), _path(path, _routes(address.query)), *_each(_operations(facts))},
        "label": _each([facts.label]),
        "field": {_field(name) for name in fields},
        "autocomplete": _each(facts.autocomplete),
        "form": {frozenset({"two_passwords"})} if _has_two_passwords(fields) else set(),
    }


def _each(texts: Iterable[str]) -> set[Concepts]:
    return {gist(read(text)) for text in texts}


def _operations(facts: Facts) -> tuple[str, ...]:
    return () if facts.graphql_type.lower() == "query" else (facts.graphql_name, *facts.graphql_fields)


def _name_as_id(match: re.Match[str]) -> str:
    """In /users/jsmith/delete the name stands where an id would."""
    return f"{match[1]}0" if set(read(match[2])) == {UNKNOWN} else match[0]


def _routes(query: str) -> list[str]:
    """The values that route, and the keys that have no value, as in ?logout."""
    values = [value for name, value in form_fields(query) if ROUTING.fullmatch(name) or value.startswith("Special:")]
    return values + [unquote(key) for key in query.split("&") if key and "=" not in key]


def _path(path: str, routes: list[str]) -> Concepts:
    texts = (segment.partition(";")[0] for segment in "/".join([unquote(path), *routes]).split("/"))
    segments = [meanings for text in texts if (meanings := read(text.removeprefix("Special:")))]
    segments = list(dropwhile(_is_prefix, segments))
    neighbours = zip([(), *segments], segments, [*segments[1:], ()], strict=False)
    concepts = gist(meaning for trio in neighbours if not _is_title(*trio) for meaning in trio[1])
    if "look_up" not in gist(segments[-1] if segments else ()):
        concepts -= {"look_up"}  # Only the end of a path says that it reads: /list/address/4 does not.
    return concepts | {"item$"} if _ID_LAST.search(path) else concepts


def _is_prefix(segment: Meanings) -> bool:
    """In /rest/default/V1/carts, "default" names the shop, and makes nothing the default."""
    return gist(segment) <= {"filler", "default"}


def _is_title(before: Meanings, segment: Meanings, after: Meanings) -> bool:
    """In /blog/change-your-password/comments the middle segment is a title, and says nothing about the request."""
    if len(segment) < 2:
        return False
    return _names("message", after) or (_names("content", before) and bool(after or UNKNOWN in segment))


def _names(concept: str, segment: Meanings) -> bool:
    return len(segment) == 1 and concept in segment[0]


def _field(name: str) -> Concepts:
    concepts = gist(read(name))
    return concepts | {"numbered"} if _ENDS_IN_NUMBER.search(name) else concepts


def _has_two_passwords(fields: Iterable[str]) -> bool:
    """Passwords that are each named after something else are those of other services."""
    found = [name for name in map(_field, fields) if name & _PASSWORD and not name & _NOT_A_PERSONS]
    return len(found) > 1 and any("unknown" not in name or name & _REPEATED for name in found)
