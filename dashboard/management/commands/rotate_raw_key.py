"""Encrypt the raw channel under a new key, and destroy the old one."""

from typing import Any

from dashboard.management.base import DeskCommand, migrate
from sessions_app.evidence.raw import rotate_key


class Command(DeskCommand):
    help = f"{__doc__} The desk can keep running. If this is interrupted, run it again."

    def handle(self, **options: Any) -> None:
        migrate()
        lost = rotate_key()
        self.stdout.write("The raw channel has a new key.")
        if lost:
            self.stderr.write(f"{lost} records were encrypted under another SECRET_KEY, and stay unreadable.")
