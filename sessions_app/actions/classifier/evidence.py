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
    r"handler|execution|wc-ajax|operation|operationName)",
    re.IGNORECASE,
)
_ENDS_IN_NUMBER = re.compile(r"[12]\]?$")
_ID_LAST = re.compile(r"/[^/\d]*+\d[^/]*+(?<!/v\d)(?:/(?:edit|update|change))?/?$")


def gather(facts: Facts, address: Address) -> Evidence:
    """`route` is the path and each GraphQL operation. `form` is what the fields show only together."""
    query = list(form_fields(address.query))
    fields = {*facts.fields, *(name for name, _ in query)}
    return {
        "method": {frozenset({facts.method.strip().lower()})},
        "route": {_path(address.path, []), _path(address.path, query), *_each(_operations(facts))},
        "label": _each([facts.label]),
        "field": {_field(name) for name in fields},
        "autocomplete": _each(facts.autocomplete),
        "form": {frozenset({"two_passwords"})} if sum(map(_is_password, fields)) > 1 else set(),
    }


def _each(texts: Iterable[str]) -> set[Concepts]:
    return {gist(read(text)) for text in texts}


def _operations(facts: Facts) -> tuple[str, ...]:
    return () if facts.graphql_type.lower() == "query" else (facts.graphql_name, *facts.graphql_fields)


def _path(path: str, query: list[tuple[str, str]]) -> Concepts:
    routes = [value for name, value in query if ROUTING.fullmatch(name) or value.startswith("Special:")]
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


def _is_password(name: str) -> bool:
    concepts = gist(read(name))
    return not concepts.isdisjoint({"password$", "pass$", "retype"}) and concepts.isdisjoint(
        {"secret_holder", "machine"}
    )
