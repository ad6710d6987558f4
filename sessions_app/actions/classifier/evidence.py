"""Reads a request's facts as concepts, kept apart by where they were found."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from sessiondesk.addresses import Address
from sessiondesk.bodies import form_fields
from sessions_app.actions.classifier.facts import Facts
from sessions_app.actions.classifier.words import THINGS, Concepts, gist, read

Evidence = dict[str, set[Concepts]]

SOURCES = frozenset({"method", "route", "label", "field", "autocomplete", "form"})
MARKS = frozenset({"post", "put", "patch", "delete", "two_passwords", "item$", "numbered"})

# Applications with one entry script keep their route in the query: index.php?route=account/password.
_ROUTING = re.compile(
    r"_?(?:action|act|do|op|cmd|task|route|rest_route|r|controller|module|mod|ac|[acm]|method|view|page|dispatch|"
    r"handler|execution|wc-ajax|operation|operationName)",
    re.IGNORECASE,
)
_ENDS_IN_NUMBER = re.compile(r"[12]\]?$")
_NUMBER_LAST = re.compile(r"/[^/]*\d[^/]*(?<!/v\d)(?:/(?:edit|update|change))?/?$")


def gather(facts: Facts, address: Address) -> Evidence:
    """`route` is the path and each GraphQL operation. `form` is what the fields show only together."""
    query = list(form_fields(address.query))
    fields = {*facts.fields, *(name for name, _ in query)}
    return {
        "method": {frozenset({facts.method.strip().lower()})},
        "route": {_path(address.path, query), *_each(_operations(facts))},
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
    routes = [value for name, value in query if _ROUTING.fullmatch(name) or value.startswith("Special:")]
    segments = "/".join([unquote(path), *routes]).split("/")
    concepts = gist(_without_titles(segment.partition(";")[0] for segment in segments))
    return concepts | {"item$"} if _NUMBER_LAST.search(path) else concepts


def _without_titles(segments: Iterable[str]) -> Iterator[Concepts]:
    """In /blog/change-your-password/comments the middle segment is a title, and says nothing about the request."""
    follows_content = False
    for segment in segments:
        meanings = read(segment)
        is_title = follows_content and sum(meaning <= THINGS for meaning in meanings) > 0 and len(meanings) > 1
        if not is_title or segment.startswith("Special:"):
            yield from meanings
        follows_content = len(meanings) == 1 and "content" in meanings[0]


def _field(name: str) -> Concepts:
    concepts = gist(read(name))
    return concepts | {"numbered"} if _ENDS_IN_NUMBER.search(name) else concepts


def _is_password(name: str) -> bool:
    concepts = gist(read(name))
    return not concepts.isdisjoint({"password$", "pass$", "retype"}) and "secret_holder" not in concepts
