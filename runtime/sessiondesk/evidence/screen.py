"""The summary of a screen: enough to tell similar windows apart, and none of its text."""

import re
from pathlib import Path
from typing import Any

# One expression, for Playwright's `page.evaluate` or CDP's `Runtime.evaluate` with `returnByValue`.
SCREEN_SCRIPT = Path(__file__).with_name("screen.js").read_text()

HASH = re.compile(r"[0-9a-f]{16}|[0-9a-f]{64}")
# How each part shows in HTML, and in an accessibility snapshot.
PARTS = {
    "headings": re.compile(r"<h[1-6]\b|- heading\b"),
    "links": re.compile(r"<a\b|- link\b"),
    "buttons": re.compile(r"<button\b|- button\b"),
    "inputs": re.compile(r"<(?:input|select|textarea)\b|- (?:textbox|searchbox|combobox|checkbox|radio)\b"),
    "rows": re.compile(r"<(?:tr|li)\b|- (?:row|listitem)\b"),
    "images": re.compile(r"<img\b|- img\b"),
    "dialogs": re.compile(r"<dialog\b|- dialog\b"),
}


def summary(value: Any) -> dict[str, Any] | None:
    """A page can tamper with what the script returns, so nothing but the hash and the counts gets through."""
    if not isinstance(value, dict):
        return None
    kept = {part: number for part in PARTS if type(number := value.get(part)) is int and 0 < number < 1_000_000}
    bits = value.get("hash")
    return {"hash": bits, **kept} if isinstance(bits, str) and HASH.fullmatch(bits) else kept or None


def snapshot_summary(snapshot: str) -> dict[str, Any]:
    """A snapshot has no layout, so it gives counts and no hash."""
    lowered = snapshot.lower()
    counts = summary({part: len(pattern.findall(lowered)) for part, pattern in PARTS.items()})
    return {"screen": counts} if counts else {}
