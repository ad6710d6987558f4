"""Takes a login's credentials out of the network events that an agent receives."""

from typing import Any

from sessiondesk.host.cdp import Json

RAW_HEADERS = frozenset({"headerstext", "requestheaderstext"})
COOKIES = RAW_HEADERS | {"cookie", "set-cookie"}
CREDENTIALS = COOKIES | {"authorization", "proxy-authorization"}
COOKIE_LISTS = frozenset({"associatedCookies", "blockedCookies", "exemptedCookies"})


def scrub(event: Json) -> None:
    if event["method"].startswith("Network."):
        _remove(event["params"], CREDENTIALS)
    elif event["method"].startswith("Fetch."):
        # An agent's own interception sends these headers back, and only the cookies would be added again.
        _remove(event["params"], COOKIES)


def _remove(params: Json, names: frozenset[str]) -> None:
    """In place, and with no call for each value: one page load passes thousands of them through here."""
    nodes: list[Any] = [params]
    for node in nodes:
        if isinstance(node, list):
            node[:] = children = [item for item in node if not _is_header(item, names)]
        else:
            if not names.isdisjoint(map(str.lower, node)):
                for key in [key for key in node if key.lower() in names]:
                    del node[key]
            for key in COOKIE_LISTS.intersection(node):
                node[key] = []
            children = node.values()
        nodes += [child for child in children if type(child) is dict or type(child) is list]


def _is_header(item: Any, names: frozenset[str]) -> bool:
    return isinstance(item, dict) and str(item.get("name")).lower() in names
