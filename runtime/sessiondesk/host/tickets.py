"""A ticket lets the desk's web process open one path on a host, for a few seconds."""

import hmac
import time

VALID_SECONDS = 60  # Room for clocks that differ a little.


def make_ticket(key: str, path: str) -> str:
    until = str(int(time.time()) + VALID_SECONDS)
    return f"{until}.{_signature(key, path, until)}"


def is_valid(ticket: str, key: str, path: str) -> bool:
    until, _, signature = ticket.partition(".")
    signed = hmac.compare_digest(signature.encode(errors="replace"), _signature(key, path, until).encode())
    return signed and int(until) >= time.time()


def _signature(key: str, path: str, until: str) -> str:
    return hmac.digest(key.encode(), f"{until} {path}".encode(errors="replace"), "sha256").hex()
