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


def secret_key(folder: Path) -> str:
    secret = text("SECRET_KEY") or _kept_secret(folder / "secret.key")
    if len(secret) < 50:
        source = "SESSIONDESK_SECRET_KEY" if text("SECRET_KEY") else folder / "secret.key"
        raise ImproperlyConfigured(f"{source} must hold at least 50 characters. `openssl rand -hex 32` makes 64.")
    return secret


def _kept_secret(path: Path) -> str:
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
        address = Address.parse(env.str("PUBLIC_URL", "") or "http://127.0.0.1:8000")
    except AddressError as error:
        raise ImproperlyConfigured(f"SESSIONDESK_PUBLIC_URL: {error}") from None
    if address.path != "/":
        raise ImproperlyConfigured("SESSIONDESK_PUBLIC_URL cannot have a path. Give the desk a host name of its own.")
    return address


def database(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(folder / "desk.sqlite3")}
    if url := text("DATABASE_URL"):
        config = _database_at(url)
    match config["ENGINE"]:
        case "django.db.backends.sqlite3":
            pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=FAST"
            config["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": pragmas}
        case "django.db.backends.postgresql":
            # Planning whoami's joins takes several times longer than running them, so statements are prepared.
            prepared = {"server_side_binding": True, "prepare_threshold": 5}
            # The planner's defaults assume spinning disks and long reports; here, queries fetch a page by an index.
            planner = {"options": "-c random_page_cost=1.1 -c jit=off"}
            config["OPTIONS"] = {"connect_timeout": 5, **prepared, **planner, **config.get("OPTIONS", {})}
    return config | {"CONN_MAX_AGE": None}


def _database_at(url: str) -> dict[str, Any]:
    """The library's own complaints would quote the password."""
    if not url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("SESSIONDESK_DATABASE_URL must start with postgres:// or sqlite://.")
    try:
        return env.db_url_config(url)
    except ValueError:
        raise ImproperlyConfigured("SESSIONDESK_DATABASE_URL cannot be read. Percent-encode its password.") from None
