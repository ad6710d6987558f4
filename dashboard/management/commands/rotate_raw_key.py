"""Encrypt the raw channel under a new key, and destroy the old one."""

from typing import Any

from django.core.management import CommandError

from dashboard.management.base import DeskCommand, migrate
from sessions_app.evidence.raw import rotate_key
from sessions_app.tenants.models import Tenant


class Command(DeskCommand):
    help = f"{__doc__} The desk can keep running. If this is interrupted, run it again."

    def handle(self, **options: Any) -> None:
        migrate()
        if not Tenant.objects.exists():
            raise CommandError("There is no desk here. Check SESSIONDESK_DATA_DIR and SESSIONDESK_DATABASE_URL.")
        lost = rotate_key()
        self.stdout.write("The raw channel has a new key.")
        if lost:
            self.stderr.write(f"{lost} records were encrypted under another SECRET_KEY, and stay unreadable.")
