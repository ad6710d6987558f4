"""Web addresses, parsed once and the way a browser would, so that nothing compares them as strings."""

import ipaddress
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote, urlsplit

import idna

from sessiondesk.phrases import gettext_noop

MAX_LENGTH = 8192
DEFAULT_PORTS = {"http": 80, "https": 443}

# In "localhost:8000" the part before the colon is a host, not a scheme.
SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
HOST_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}")
# Browsers read a host that ends in a number as an IPv4 address, also when spelled 0x7f.1 or 2130706433.
NUMERIC_HOST = re.compile(r"(?:^|\.)(?:\d+|0x[0-9a-f]*)$")
# Short words, short numbers and versions such as "v2". Whatever else a path holds could be a secret.
PLAIN_PART = re.compile(r"[a-z]{0,20}|(?:[A-Z]?[a-z]{3,14}){1,4}|[A-Z]{1,8}|[A-Za-z]{0,8}\d{1,2}|\d{1,8}|[^\x00-\x7f]+")
SECRET_FOLLOWS = re.compile(r"(?:^|[-_])(?:token|key|secret|otp|code|magic|invite|reset|verify)s?$", re.IGNORECASE)
REDACTED = re.compile(r"~[0-9a-f]{12}")
TOO_LONG = gettext_noop("An address can have at most {} characters.")


class AddressError(ValueError):
    """The text is not an http or https address. The message never repeats it, since it may hold a secret."""


@dataclass(frozen=True, slots=True)
class Address:
    scheme: str
    host: str
    port: int
    path: str = field(default="/", repr=False)
    query: str = field(default="", repr=False)

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Accept any letter case, surrounding spaces and a missing scheme. Drop user info and the fragment."""
        text = text.strip()
        if len(text) > MAX_LENGTH:
            raise AddressError(TOO_LONG.format(MAX_LENGTH))
        if CONTROL.search(text):
            raise AddressError(gettext_noop("An address cannot hold control characters."))
        text, _, query = text.partition("#")[0].partition("?")
        text = text.replace("\\", "/")  # As browsers do: the host of https://a\@b is a.
        has_scheme = SCHEME.match(text)
        try:
            parts = urlsplit(text if has_scheme else "//" + text.removeprefix("//"))
            port = parts.port
        except ValueError:
            raise AddressError(gettext_noop("The address has a broken host or port.")) from None
        if has_scheme and parts.scheme not in DEFAULT_PORTS:
            raise AddressError(gettext_noop("An address must start with http:// or https://."))
        host = _host(parts.hostname or "")
        scheme = parts.scheme or ("http" if _is_loopback(host) else "https")
        return cls(scheme, host, port or DEFAULT_PORTS[scheme], _resolve_dots(parts.path), query)

    @property
    def origin(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}" + ("" if self.port == DEFAULT_PORTS[self.scheme] else f":{self.port}")

    @property
    def url(self) -> str:
        return self.origin + self.path + (f"?{self.query}" if self.query else "")

    @property
    def is_named(self) -> bool:
        """False for an IP address or localhost, which belong to no domain."""
        return not (":" in self.host or NUMERIC_HOST.search(self.host) or _is_loopback(self.host))

    def redacted(self, fingerprint: Callable[[str], str]) -> str:
        """Origin and path as they may be stored: a token-like segment becomes "~" and 12 digits of its fingerprint."""
        segments = self.path.split("/")
        kept = [
            f"~{fingerprint(segment)[:12]}" if _is_token_like(segment, before) else segment
            for before, segment in zip(["", *segments], segments, strict=False)
        ]
        return self.origin + "/".join(kept)


@lru_cache(maxsize=1024)
def _host(name: str) -> str:
    try:
        if ":" in name:
            return ipaddress.IPv6Address(name).compressed
        name = (name if name.isascii() else idna.encode(name, uts46=True).decode()).removesuffix(".")
        if NUMERIC_HOST.search(name):
            return str(ipaddress.IPv4Address(name))
        if len(name) <= 253 and HOST_NAME.fullmatch(name):
            return name
    except ValueError:
        pass
    raise AddressError(gettext_noop("The address needs a host such as shop.example."))


def _is_loopback(host: str) -> bool:
    is_ipv4 = NUMERIC_HOST.search(host) is not None
    return host in ("localhost", "::1") or host.endswith(".localhost") or (is_ipv4 and host.startswith("127."))


def _resolve_dots(path: str) -> str:
    kept: list[str] = []
    for segment in path.split("/")[1:]:
        dots = segment.lower().replace("%2e", ".")
        if dots == "..":
            del kept[-1:]
        elif dots != ".":
            kept.append(segment)
    return "/" + "/".join(kept)


def _is_token_like(segment: str, before: str) -> bool:
    if not segment or REDACTED.fullmatch(segment):
        return False
    text = unquote(segment)
    if len(text) > 64 or SECRET_FOLLOWS.search(before):
        return True
    return not all(PLAIN_PART.fullmatch(part) for part in re.split(r"[-_.: ]", text))
