"""What the gate is told about an HTTP request: its method and its names, never its values."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sessiondesk.bodies import WHOLE_BODY, Pair, UnreadableRequest, body_fields, bounded, form_fields, json_fields
from sessiondesk.graphql import Document, read_document

__all__ = ["READ_METHODS", "UnreadableRequest", "request_facts", "request_fields"]

READ_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})
MAX_NAMES = 1_000
MAX_NAME_LENGTH = 200

_OVERRIDE_HEADERS = ("x-http-method-override", "x-http-method", "x-method-override")
_OVERRIDES = ("DELETE", "PUT", "PATCH", "POST")
_ROW_NUMBER = re.compile(r"(?<=[\[._-])\d+(?![^\]._-])")
_OFFER_TO_KEEP = re.compile(r"save|remember|default|store|vault", re.IGNORECASE)
_OFF = ("0", "false", "null", "off", "no")
_BATCH_ITEM = re.compile(r"(?:operations)?\[\d+\]")
_GRAPHQL_FIELD = re.compile(r"(?:operations\.?)?(?:\[\d+\]\.)?(query|operationName)")


def request_fields(method: str, url: str, headers: Mapping[str, str], body: bytes | str | None) -> list[Pair]:
    """The query's fields, then the body's, with their values. Raises `UnreadableRequest` past a limit."""
    content = body.encode(errors="backslashreplace") if isinstance(body, str) else body or b""
    content_type = _header(headers, "content-type")
    query = bounded(form_fields(url.partition("#")[0].partition("?")[2]))
    if content_type.lower().startswith("application/graphql"):
        return [*query, ("query", content.decode(errors="backslashreplace"))]
    return query + body_fields(content_type, content)


def request_facts(method: str, url: str, headers: Mapping[str, str], body: bytes | str | None) -> dict[str, Any]:
    """`method`, `url`, `fields` and, if there is an operation, `graphql`: as `POST /actions` takes them."""
    pairs = bounded(_unpacked(request_fields(method, url, headers, body)))
    facts: dict[str, Any] = {"method": _method(method, headers, pairs), "url": url}
    names = [name for name, value in pairs if name != WHOLE_BODY and not _is_unticked(name, value)]
    if document := _graphql(pairs):
        facts["graphql"] = _operation(document)
        names += document.arguments
    return facts | {"fields": _distinct(names)}


def _header(headers: Mapping[str, str], wanted: str) -> str:
    return next((value for name, value in headers.items() if name.lower() == wanted), "")


def _method(method: str, headers: Mapping[str, str], pairs: list[Pair]) -> str:
    """An override counts only towards a write: a server may ignore `_method=GET`."""
    asked = [_header(headers, name) for name in _OVERRIDE_HEADERS]
    asked += [value for name, value in pairs if name.lower() == "_method"]
    overrides = {value.strip().upper() for value in asked}
    return next((override for override in _OVERRIDES if override in overrides), method.strip().upper())


def _unpacked(pairs: list[Pair]) -> Iterator[Pair]:
    """GraphQL sent as a form holds its variables as JSON inside one field."""
    for name, value in pairs:
        inner = json_fields(value, name) if name in ("variables", "operations") else None
        yield from inner or [(name, value)]


def _is_unticked(name: str, value: str) -> bool:
    """A browser leaves out an unticked "save this card". `save_card=0` means the same, so it is left out too."""
    return value.lower() in _OFF and _OFFER_TO_KEEP.search(name) is not None


def _graphql(pairs: list[Pair]) -> Document | None:
    found = [(match[1], value) for name, value in pairs if (match := _GRAPHQL_FIELD.fullmatch(name))]
    names = [value for key, value in found if key == "operationName" and value.isidentifier() and value != "null"]
    documents = [document for key, value in found if key == "query" and (document := read_document(value))]
    merged = Document(names=names)
    for document in documents:
        merged.types += document.types
        merged.names += document.names
        merged.fields += document.fields
        merged.arguments += document.arguments
    batched = {match[0] for name, _ in pairs if (match := _BATCH_ITEM.match(name))}
    if (names or documents) and len(documents) < max(1, len(batched)):
        merged.types.append("persisted")  # The server holds the text, so it may be a mutation.
    return merged if merged.types else None


def _operation(document: Document) -> dict[str, Any]:
    kind = next((kind for kind in ("mutation", "persisted", "subscription") if kind in document.types), "query")
    name = document.names[0][:MAX_NAME_LENGTH] if document.names else ""
    return {"type": kind, "name": name, "fields": _distinct(document.fields)}


def _distinct(names: Iterable[str]) -> list[str]:
    """Rows of a list count once. Too many names is an error: cutting the list short could drop the telling one."""
    found = list(dict.fromkeys(_printable(_ROW_NUMBER.sub("0", name)[-MAX_NAME_LENGTH:]) for name in names if name))
    if len(found) > MAX_NAMES:
        raise UnreadableRequest(f"The request has more than {MAX_NAMES} different field names.")
    return found


def _printable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name)
