"""How a host is set up, whether by `sessiondesk host` or by `sessiondesk serve`."""

import secrets
from dataclasses import dataclass, field

DEFAULT_CAPACITY = 8


@dataclass(frozen=True)
class Options:
    desk_url: str
    key: str = field(repr=False)
    url: str  # Where agents and the desk reach this host: ws:// or wss://.
    capacity: int
    chromium: list[str]
    boot: str = field(default_factory=lambda: secrets.token_hex(16))  # Tells this process from any before it.


def as_http(url: str) -> str:
    return "http" + url.removeprefix("ws")
