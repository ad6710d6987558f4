import fcntl
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError

from sessions_app.core.errors import Refusal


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
    # Commands that start together on a new data folder take turns.
    with (settings.DATA_DIR / "migrate.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
