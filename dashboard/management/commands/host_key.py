"""Issue the key with which a browser host on another machine joins this desk."""

import json
from argparse import ArgumentParser
from typing import Any

from dashboard.management.base import DeskCommand, migrate
from sessions_app.sessions.hosts import issue_host_key


class Command(DeskCommand):
    help = f"{__doc__} Naming a host again replaces its key, which stops the process that used the old one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> None:
        migrate()
        self.stdout.write(json.dumps({"host_key": issue_host_key(name)[1]}))
