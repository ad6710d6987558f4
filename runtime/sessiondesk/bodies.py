"""The fields of a request body: URL-encoded, multipart, JSON or XML. Values are for use in memory only."""

import hashlib
import json
import re
from collections.abc import Iterator
from email.message import Message
from email.parser import HeaderParser
from email.utils import collapse_rfc2231_value
from itertools import islice
from typing import Any
from urllib.parse import unquote_plus

MAX_BYTES = 64 * 1024 * 1024
MAX_PAIRS = 20_000
MAX_DEPTH = 32
MAX_NAME = 2_000
WHOLE_BODY = "(body)"

Pair = tuple[str, str]

_FORM_FIELD = re.compile(r"[^&]+")
_FORM_LIKE = re.compile(r"[\w%.\[\]-]{1,200}=[^\s]*")
_XML_LEAF = re.compile(r"<(?:[\w.-]{1,64}:)?([\w.-]{1,200}+)[^<>]*+>([^<]*+)</")
_BLANK_LINE = re.compile(rb"\r?\n\r?\n")


class UnreadableRequest(ValueError):
    """The request is past a limit, so what it would do is not known. Do not send it."""


class _Members(list[tuple[str, Any]]):
    """A JSON object with its repeated keys, since servers disagree on which of them counts."""


def body_fields(content_type: str, body: bytes) -> list[Pair]:
    """Names and values in order. A file, or a body with no fields, stands as its size and digest."""
    if len(body) > MAX_BYTES:
        raise UnreadableRequest(f"The request's body is larger than {MAX_BYTES >> 20} MB.")
    return bounded(_pairs(content_type, body)) if body else []


def bounded(pairs: Iterator[Pair]) -> list[Pair]:
    found = list(islice(pairs, MAX_PAIRS + 1))
    if len(found) > MAX_PAIRS:
        raise _too_many()
    return found


def form_fields(text: str) -> Iterator[Pair]:
    for match in _FORM_FIELD.finditer(text):
        name, _, value = match[0].partition("=")
        # Escaped, not replaced: two values in another encoding must not come out equal.
        yield unquote_plus(name, errors="backslashreplace"), unquote_plus(value, errors="backslashreplace")


def json_fields(text: str, prefix: str = "") -> list[Pair] | None:
    """The leaves of a JSON object or array, named like `items[0].sku`. None if the text is something else."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        document = json.loads(text, object_pairs_hook=_Members, parse_int=str, parse_float=str, strict=False)
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        return None
    return bounded(_leaves(document, prefix, 0))


def _pairs(content_type: str, body: bytes) -> Iterator[Pair]:
    header = Message()
    header["content-type"] = content_type
    if boundary := header.get_boundary():
        return _parts(body, boundary)
    # Scripts send JSON and forms under any content type, and servers accept them, so the text itself decides.
    text = body.decode("utf-8-sig", "backslashreplace")
    if (leaves := json_fields(text)) is not None:
        return iter(leaves)
    if text.lstrip().startswith("<"):
        return _elements(text, body)
    if "=" in text and (header.get_content_subtype() == "x-www-form-urlencoded" or _FORM_LIKE.fullmatch(text)):
        return form_fields(text)
    return iter([(WHOLE_BODY, _digest(body))])


def _leaves(node: object, name: str, depth: int) -> Iterator[Pair]:
    if depth > MAX_DEPTH:
        raise _too_deep()
    if len(name) > MAX_NAME:
        raise UnreadableRequest(f"A field's name is longer than {MAX_NAME} characters.")
    if isinstance(node, _Members) and node:
        for key, child in node:
            yield from _leaves(child, f"{name}.{key}" if name else key, depth + 1)
    elif isinstance(node, list) and node:
        for index, child in enumerate(node):
            yield from _leaves(child, f"{name}[{index}]", depth + 1)
    else:
        yield name or WHOLE_BODY, node if isinstance(node, str) else json.dumps(node)


def _parts(body: bytes, boundary: str) -> Iterator[Pair]:
    parts = (b"\n" + body).split(b"\n--" + boundary.encode(errors="replace"), MAX_PAIRS + 2)
    if len(parts) > MAX_PAIRS + 2:
        raise _too_many()
    return (_part(part.removesuffix(b"\r")) for part in parts if part.strip(b"-\r\n"))


def _part(part: bytes) -> Pair:
    head, *rest = _BLANK_LINE.split(part, maxsplit=1)
    content = b"".join(rest)
    headers = HeaderParser().parsestr(head[:MAX_NAME].decode(errors="replace").lstrip())
    name = headers.get_param("name", header="content-disposition")
    if name is None:
        return WHOLE_BODY, _digest(part)
    if (filename := headers.get_filename()) is not None:
        return collapse_rfc2231_value(name), f"{filename} ({_digest(content)})"
    return collapse_rfc2231_value(name), content.decode(errors="backslashreplace")


def _elements(text: str, body: bytes) -> Iterator[Pair]:
    yield from ((match[1], match[2]) for match in _XML_LEAF.finditer(text))
    yield WHOLE_BODY, _digest(body)


def _digest(content: bytes) -> str:
    return f"{len(content)} bytes, SHA-256 {hashlib.sha256(content).hexdigest()}"


def _too_deep() -> UnreadableRequest:
    return UnreadableRequest(f"The request's JSON is nested more than {MAX_DEPTH} levels deep.")


def _too_many() -> UnreadableRequest:
    return UnreadableRequest(f"The request has more than {MAX_PAIRS} fields.")
