"""Run the desk's jobs, where SESSIONDESK_REDIS_URL is set."""

import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from dashboard.celery import work
from dashboard.management.base import DeskCommand, migrate
from dashboard.server.wakeups import wakeups


class Command(DeskCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--no-beat", action="store_true", help="leave it to other workers to say when jobs are due")

    def handle(self, *, no_beat: bool, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("A worker needs SESSIONDESK_REDIS_URL. Without Redis, `serve` runs the jobs itself.")
        migrate()
        self.stdout.write(f"Running the jobs of Session Desk ({settings.ENVIRONMENT})")
        self.stdout.flush()
        with wakeups(settings.REDIS_URL):
            sys.exit(work(beat=not no_beat))
