"""Reads the SESSIONDESK_* variables and prepares the data folder."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from sessiondesk.addresses import Address, AddressError

env = environ.Env()
env.prefix = "SESSIONDESK_"


def text(name: str) -> str:
    """Taken as it is: django-environ would read a secret that starts with "$" as the name of another variable."""
    return os.environ.get(f"{env.prefix}{name}", "").strip()


def number(name: str, default: int, *, least: int = 1) -> int:
    given = text(name) or str(default)
    if not given.isdecimal() or int(given) < least:
        raise ImproperlyConfigured(f"SESSIONDESK_{name} must be a whole number, {least} or more.")
    return int(given)


def choice(name: str, default: str, *others: str) -> str:
    given = text(name).lower() or default
    if given not in (default, *others):
        raise ImproperlyConfigured(f"SESSIONDESK_{name} must be one of: {', '.join([default, *others])}.")
    return given


def data_dir() -> Path:
    folder = Path(env.str("DATA_DIR", "") or "~/.local/share/sessiondesk").expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"SESSIONDESK_DATA_DIR: cannot use {folder}: {error.strerror}.") from None
    return folder


def kept_secret(path: Path) -> str:
    if not path.exists():
        # Linked into place whole, so that processes starting together agree on one secret.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()


def environment_name() -> str:
    name: str = env.str("ENVIRONMENT", "").strip().lower() or "production"
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,19}", name):
        raise ImproperlyConfigured("SESSIONDESK_ENVIRONMENT must be one short word, such as production or sandbox.")
    return name


def public_address() -> Address:
    try:
        return Address.parse(env.str("PUBLIC_URL", "") or "http://127.0.0.1:8000")
    except AddressError as error:
        raise ImproperlyConfigured(f"SESSIONDESK_PUBLIC_URL: {error}") from None


def database(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(folder / "desk.sqlite3")}
    if url := env.str("DATABASE_URL", "").strip():
        config = env.db_url_config(url)
    match config.get("ENGINE"):
        case "django.db.backends.sqlite3":
            pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=FAST"
            config["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": pragmas}
        case "django.db.backends.postgresql":
            # Planning whoami's joins takes several times longer than running them, so statements are prepared.
            prepared = {"server_side_binding": True, "prepare_threshold": 5}
            config["OPTIONS"] = {"connect_timeout": 5, **prepared, **config.get("OPTIONS", {})}
        case _:
            raise ImproperlyConfigured("SESSIONDESK_DATABASE_URL must start with postgres:// or sqlite://.")
    return config | {"CONN_MAX_AGE": None}
