"""Keys, tokens and fingerprints. The desk stores only the digest of a secret that it hands out."""

import hashlib
import hmac
import secrets
from enum import StrEnum

from django.conf import settings

from sessions_app.core.errors import Unauthenticated


class KeyKind(StrEnum):
    AGENT = "agent"
    MANAGEMENT = "manage"
    LEASE = "lease"
    HOST = "host"


_KINDS = {kind.value: kind for kind in KeyKind}


def new_key(kind: KeyKind) -> str:
    return f"sd_{settings.ENVIRONMENT}_{kind}_{secrets.token_hex(24)}"


def kind_of(key: str) -> KeyKind:
    match key.split("_"):
        case ["sd", environment, kind, _] if kind in _KINDS:
            if environment != settings.ENVIRONMENT:
                message = f"This key is for another environment. This desk is {settings.ENVIRONMENT}."
                raise Unauthenticated(message, code="wrong_environment")
            return _KINDS[kind]
    raise Unauthenticated("This is not a Session Desk key or token.")


def digest(secret: str) -> str:
    """A plain hash is enough for our own secrets, which are random and long."""
    return hashlib.sha256(secret.encode()).hexdigest()


def fingerprint(text: str, *, tenant_id: object) -> str:
    """Equal for equal text within a tenant, and keyed so that short text cannot be guessed from it."""
    return hmac.digest(settings.SECRET_KEY.encode(), f"fingerprint:{tenant_id}:{text}".encode(), "sha256").hex()


def cache_key(key: str, prefix: str, version: int) -> str:
    """allauth's cache keys hold addresses and one-time codes."""
    return fingerprint(key, tenant_id=None)


def new_context() -> str:
    return secrets.token_hex(8)
