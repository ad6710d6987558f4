"""One-time codes, as RFC 6238 defines them."""

import base64
import hmac
import secrets
import time

STEP_SECONDS = 30


def new_secret() -> str:
    return base64.b32encode(secrets.token_bytes(20)).decode()


def code(secret: str, at: float | None = None) -> str:
    counter = int(time.time() if at is None else at) // STEP_SECONDS
    digest = hmac.digest(base64.b32decode(secret), counter.to_bytes(8), "sha1")
    offset = digest[-1] & 0xF
    return f"{(int.from_bytes(digest[offset : offset + 4]) & 0x7FFFFFFF) % 1_000_000:06}"


def accepts(secret: str, typed: str) -> bool:
    return typed.replace(" ", "") in (code(secret), code(secret, time.time() - STEP_SECONDS))
