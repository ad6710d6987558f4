"""Encrypts the secrets that the desk must read again, so that a copy of the database alone gives none away."""

import base64

from cryptography.fernet import Fernet
from django.utils.crypto import salted_hmac


def seal(text: str, *, purpose: str) -> str:
    return cipher(purpose).encrypt(text.encode()).decode()


def unseal(sealed: str, *, purpose: str) -> str:
    return cipher(purpose).decrypt(sealed).decode()


def cipher(purpose: str, value: str = "") -> Fernet:
    """Keyed by SECRET_KEY, the purpose, and any value that only the rightful reader has."""
    key = salted_hmac(f"sessiondesk.{purpose}", value, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))
