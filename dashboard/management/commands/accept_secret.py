"""Carry on under a new secret, when the old one is lost or has leaked."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from dashboard.management.base import DeskCommand
from sessions_app.core.transactions import writing
from sessions_app.lifecycle.secret import accept_secret
from sessions_app.notifications.webhooks import remove_every_webhook

LOST = "every second factor, webhook, web login, note, checkpoint and raw record"


class Command(DeskCommand):
    help = f"{__doc__} Stop the desk first. This removes {LOST}."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--yes", action="store_true", help="remove them")

    @writing()
    def handle(self, *, yes: bool, **options: Any) -> None:
        if not yes:
            raise CommandError(f"This removes {LOST}. To go ahead, add --yes.")
        accept_secret()
        remove_every_webhook()
        self.stdout.write(f"The desk has a new secret. Removed {LOST}.")
