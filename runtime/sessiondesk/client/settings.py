"""Where the desk is and which key to use, from arguments or the environment, however they were pasted."""

import os
import re
import ssl

from sessiondesk.addresses import Address, AddressError
from sessiondesk.errors import NotConfigured


def api_root(url: str | None) -> str:
    try:
        address = Address.parse(_setting(url, "SESSIONDESK_URL", "the desk's address"))
    except AddressError as error:
        raise NotConfigured(f"SESSIONDESK_URL is not the address of a desk. {error}") from None
    return f"{address.origin}{address.path.rstrip('/').removesuffix('/api/v1')}/api/v1"


def api_key(key: str | None) -> str:
    text = _setting(key, "SESSIONDESK_KEY", "a key from the desk's page of agents and keys")
    text = re.sub(r"(?i)^bearer\s+", "", text)
    if not re.fullmatch(r"[!-~]+", text):
        raise NotConfigured("SESSIONDESK_KEY holds a space or another character that no key has. Copy it again.")
    return text


def tls(root: str) -> ssl.SSLContext | bool:
    """Loading the certificate bundle takes longer than most commands do, so plain HTTP gets a context without it."""
    return root.startswith("https:") or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _setting(given: str | None, variable: str, meaning: str) -> str:
    value = (os.environ.get(variable, "") if given is None else given).strip().strip("\"'")
    if not value:
        raise NotConfigured(f"Set {variable} to {meaning}.")
    return value
