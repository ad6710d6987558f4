"""Readers for the values of a step.

Each returns the form that is kept, returns None for a value that could hold a secret, or raises ValueError.
No message repeats the value.
"""

import hashlib
import json
import re
from datetime import datetime
from typing import Any

from sessiondesk.addresses import Address
from sessiondesk.bodies import WHOLE_BODY, Pair, body_fields

MOST_NAMES = 100

WORD = re.compile(r"[a-z][a-z0-9_.-]{0,29}")
DIGEST = re.compile(r"[0-9a-f]{64}")
TRACEPARENT = re.compile(r"(?!ff)[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-[0-9a-f]{2}(?:-.*)?")
BROWSER_PAGE = re.compile(r"about:blank|(?:about|blob|chrome|chrome-error|data|file|view-source):", re.IGNORECASE)
FIELD_NAME = re.compile(r"[\w.$:\[\]-]{1,100}")
RANDOM_RUN = re.compile(r"(?=[A-Za-z]*\d)[A-Za-z0-9]{16,}|[A-Za-z]{40,}")

TAGS = "a|button|details|div|form|img|input|label|li|option|select|span|summary|td|textarea"
ROLES = "checkbox|combobox|link|listbox|menuitem|radio|searchbox|slider|switch|tab|textbox"
ELEMENT = re.compile(rf"(?:{TAGS}|{ROLES})?(?:#[A-Za-z_-]{{1,30}}|\[name=[A-Za-z_-]{{1,30}}\])?")
RESULTS = {
    **dict.fromkeys(("ok", "success", "succeeded", "done", "true"), "ok"),
    **dict.fromkeys(("failed", "failure", "error", "false"), "failed"),
    **dict.fromkeys(("timeout", "timed out"), "timeout"),
    **dict.fromkeys(("blocked", "denied", "stopped"), "blocked"),
}


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("Give this as text.")
    return value


def label(value: Any) -> str:
    name = str(value) if type(value) is int else text(value).strip()
    if not (0 < len(name) <= 100 and name.isprintable()) or "://" in name:
        raise ValueError("Give a name of 1 to 100 printable characters that is not an address.")
    return name


def parent(value: Any) -> str:
    name = label(value)
    header = TRACEPARENT.fullmatch(name)
    return header[2] if header else name


def word(value: Any) -> str:
    name = text(value).strip().lower()
    if not WORD.fullmatch(name):
        raise ValueError("Give one word of at most 30 characters, such as click or view_page.")
    return name


def page(value: Any) -> Address | str:
    """A web address, or only the scheme of a page that the browser made up."""
    made_up = BROWSER_PAGE.match(text(value).lstrip())
    return made_up[0].lower() if made_up else Address.parse(value)


def element(value: Any) -> str | None:
    selector = value.strip().replace('"', "").replace("'", "") if isinstance(value, str) else ""
    return selector if selector and ELEMENT.fullmatch(selector) else None


def result(value: Any) -> str | None:
    return RESULTS.get(str(value).strip().lower()) if isinstance(value, str | bool) else None


def status(value: Any) -> int:
    code = int(value) if isinstance(value, str) and len(value) < 9 and value.strip().isdecimal() else value
    if type(code) is not int or not 100 <= code <= 599:
        raise ValueError("Give an HTTP status code, from 100 to 599.")
    return code


def count(value: Any) -> int:
    if type(value) is not int or not 0 <= value <= 1_000_000:
        raise ValueError("Give a whole number from 0 to 1,000,000.")
    return value


def moment(value: Any) -> datetime:
    try:
        at = value if isinstance(value, datetime) else _parse_time(text(value))
    except ValueError:
        raise ValueError("Give an ISO 8601 time with its zone, such as 2027-01-31T09:30:00+08:00.") from None
    if at.utcoffset() is None:
        raise ValueError("This time has no zone. Add Z, or an offset such as +08:00.")
    if not 2000 <= at.year < 2200:
        raise ValueError("This time is not between the years 2000 and 2200.")
    return at


def names(value: Any) -> list[str] | None:
    if not isinstance(value, list | tuple):
        return None
    plain = (name for name in value if isinstance(name, str) and FIELD_NAME.fullmatch(name))
    return list(dict.fromkeys(RANDOM_RUN.sub("~", name) for name in plain))[:MOST_NAMES]


def digest(value: Any) -> str:
    if not DIGEST.fullmatch(text(value)):
        raise ValueError("Give a SHA-256 digest as 64 hex digits.")
    return text(value)


def document(value: Any) -> str:
    """A body or a snapshot, as text."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    try:
        return value if isinstance(value, str) else json.dumps(value)
    except (TypeError, RecursionError):
        raise ValueError("Give text, or JSON that is not deeply nested.") from None


def pairs_in(body: str) -> list[Pair]:
    first_line = body[:100].partition("\n")[0].strip()
    content_type = f'multipart/form-data; boundary="{first_line[2:]}"' if first_line.startswith("--") else ""
    pairs = body_fields(content_type, body.encode(errors="backslashreplace"))
    # Padded base64 reads as a field whose name is the whole secret.
    return [(name, value) for name, value in pairs if name != WHOLE_BODY and (value.strip("=") or len(pairs) > 1)]


def body_summary(body: str) -> dict[str, Any]:
    found = names([name for name, _ in pairs_in(body)])
    return {"fields": found, "body_digest": hashlib.sha256(body.encode(errors="backslashreplace")).hexdigest()}


def _parse_time(spelled: str) -> datetime:
    try:
        return datetime.fromisoformat(spelled)
    except ValueError:
        return datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", spelled[:100].strip().upper().replace("UTC", "Z")))
