"""Write the whole desk to one file, while it runs."""

import os
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.management import CommandError

from dashboard.management.archive import write_archive
from dashboard.management.base import DeskCommand


class Command(DeskCommand):
    help = f"{__doc__} The desk's secret is left out: keep a copy of it somewhere else."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a new file, such as desk.zip")

    def handle(self, *, file: Path, **options: Any) -> None:
        if file.exists():
            raise CommandError(f"{file} exists already. Choose a new name.")
        try:
            rows = _write(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {rows:,} rows to {file}. Restoring it takes this desk's secret, which is not in it.")


def _write(file: Path) -> int:
    """The file appears whole or not at all, and only its owner can read it."""
    with tempfile.TemporaryDirectory(dir=file.parent) as folder, Path(folder, "draft").open("wb") as draft:
        os.chmod(draft.name, 0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            rows = write_archive(archive)
        draft.flush()
        os.fsync(draft.fileno())
        os.replace(draft.name, file)
    return rows
