"""Fill an empty database from a backup, of either SQLite or PostgreSQL."""

import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.management import CommandError

from dashboard.management.archive import read_archive
from dashboard.management.base import DeskCommand, migrate
from sessions_app.lifecycle.restoring import end_what_was_live


class Command(DeskCommand):
    help = f"{__doc__} Sessions, logins and links that were live at the backup are ended."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        moving = "keep them: the old desk was stopped before this backup, and has not run since"
        parser.add_argument("--moving", action="store_true", help=moving)

    def handle(self, *, file: Path, moving: bool, **options: Any) -> None:
        try:
            with ZipFile(file.expanduser()) as archive:
                rows = read_archive(archive)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except (BadZipFile, KeyError, ValueError, EOFError, zlib.error):
            raise CommandError(f"{file} is damaged, or is not a backup of a desk. Nothing was restored.") from None
        migrate()
        ended = "" if moving else f" Ended every web login, and the sessions that were live: {end_what_was_live():,}."
        self.stdout.write(f"Restored {rows:,} rows.{ended}")
