"""Takes a login's credentials out of the network events that an agent receives."""

from typing import Any

from sessiondesk.host.cdp import Json

COOKIES = frozenset({"cookie", "set-cookie"})
CREDENTIALS = COOKIES | {"authorization", "proxy-authorization"}
COOKIE_LISTS = frozenset({"associatedCookies", "blockedCookies", "exemptedCookies"})
RAW_HEADERS = frozenset({"headersText", "requestHeadersText"})


def scrubbed(event: Json) -> Json:
    if event["method"].startswith("Network."):
        return event | {"params": _without(event["params"], CREDENTIALS)}
    if event["method"].startswith("Fetch."):
        # An agent's own interception sends these headers back, and only the cookies would be added again.
        return event | {"params": _without(event["params"], COOKIES)}
    return event


def _without(node: Any, names: frozenset[str]) -> Any:
    if isinstance(node, list):
        return [_without(item, names) for item in node if not _is_header(item, names)]
    if not isinstance(node, dict):
        return node
    kept = ((key, value) for key, value in node.items() if key.lower() not in names and key not in RAW_HEADERS)
    return {key: [] if key in COOKIE_LISTS else _without(value, names) for key, value in kept}


def _is_header(item: Any, names: frozenset[str]) -> bool:
    return isinstance(item, dict) and str(item.get("name")).lower() in names
