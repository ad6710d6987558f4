"""Fill an empty database from a backup, of either SQLite or PostgreSQL."""

import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.management import CommandError
from django.db import connection

from dashboard.management.archive import read_archive
from dashboard.management.base import DeskCommand, apply_migrations, turn_to_migrate
from sessions_app.core.transactions import writing
from sessions_app.lifecycle.restoring import end_what_was_live


class Command(DeskCommand):
    help = f"{__doc__} Sessions, logins and links that were live at the backup are ended."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        moving = "keep them: the old desk was stopped before this backup, and has not run since"
        parser.add_argument("--moving", action="store_true", help=moving)

    def handle(self, *, file: Path, moving: bool, **options: Any) -> None:
        # One transaction, so that no interruption leaves the rows there with their sessions still live.
        # SQLite migrates inside one only if its foreign keys were switched off before it began.
        with turn_to_migrate(), connection.constraint_checks_disabled(), writing():
            rows = _read(file)
            apply_migrations()
            count = None if moving else end_what_was_live()
        ended = "" if moving else f" Ended every web login, and the sessions that were live: {count:,}."
        self.stdout.write(f"Restored {rows:,} rows.{ended}")


def _read(file: Path) -> int:
    try:
        with ZipFile(file.expanduser()) as archive:
            return read_archive(archive)
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
    except (BadZipFile, KeyError, ValueError, EOFError, zlib.error):
        raise CommandError(f"{file} is damaged, or is not a backup of a desk. Nothing was restored.") from None
