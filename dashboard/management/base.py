from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.conf import settings
from django.core.files import locks
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection

from sessions_app.core.errors import Refusal
from sessions_app.tenants.secret import require_same_secret


class DeskCommand(BaseCommand):
    """A command that reports a refusal or an unreachable database in one line."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color")
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(f"{refusal.field}: {refusal.message}" if refusal.field else refusal.message) from None
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from None


def migrate() -> None:
    with turn_to_migrate():
        apply_migrations()


def apply_migrations() -> None:
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    call_command("createcachetable", verbosity=0)
    require_same_secret()


@contextmanager
def turn_to_migrate() -> Iterator[None]:
    """Commands that start together take turns, on PostgreSQL also from different machines."""
    if connection.vendor == "postgresql":
        with closing(connection.copy()) as other, other.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(hashtext('sessiondesk migrate'))")
            yield
    else:
        with (settings.DATA_DIR / "migrate.lock").open("a") as lock:
            locks.lock(lock, locks.LOCK_EX)
            yield
