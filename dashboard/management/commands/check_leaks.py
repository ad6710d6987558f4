"""Run marked secrets through a real task, and search all that the desk wrote."""

from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from django.conf import settings
from django.core.management import CommandError

from dashboard.leaks.marked_task import MarkedTask
from dashboard.leaks.search import Place, database_rows, files_under, found_in
from dashboard.leaks.trial_desk import trial_desk
from dashboard.management.base import DeskCommand
from sessiondesk.client import settings as client
from sessiondesk.errors import DeskError

CONTROL = "control"


class Command(DeskCommand):
    help = f"{__doc__} Exits 0 if none is found, 1 on a leak, and 2 if the check could not be made."

    def add_arguments(self, parser: ArgumentParser) -> None:
        running = "use the desk at SESSIONDESK_URL with the agent key in SESSIONDESK_KEY, and not a throwaway one"
        parser.add_argument("--running", action="store_true", help=running)
        parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="more files or folders, such as logs")

    def handle(self, *, running: bool, paths: list[Path], **options: Any) -> None:
        try:
            for path in paths:
                path.stat()
            (self._check_running if running else self._check_trial)(paths)
        except (httpx.HTTPError, DeskError, OSError) as error:
            raise CommandError(f"The check could not be made: {error}".splitlines()[0], returncode=2) from None

    def _check_running(self, paths: list[Path]) -> None:
        task = MarkedTask(client.api_root(None).removesuffix("/api/v1"), client.api_key(None))
        task.run()
        self._search(task, [("the database's tables", database_rows()), *files_under(settings.DATA_DIR, *paths)])

    def _check_trial(self, paths: list[Path]) -> None:
        with TemporaryDirectory() as folder, trial_desk(Path(folder)) as desk:
            desk.turn_raw_channel_on()
            task = MarkedTask(desk.url, desk.key)
            task.run()
            task.markers["the person's password"] = desk.password
            task.markers.update({f"the cookie {name}": value for name, value in desk.browser.cookies.items()})
            # While it still runs, because a clean stop folds the write-ahead log away.
            self._search(task, [*desk.exports(task.id), *files_under(Path(folder), *paths)])

    def _search(self, task: MarkedTask, places: Iterable[Place]) -> None:
        findings = [(name, found_in(chunks, task.markers | {CONTROL: task.control})) for name, chunks in places]
        for name, found in findings:
            leaked = ", ".join(sorted(found - {CONTROL}))
            self.stdout.write(f"LEAK   {name}: {leaked}" if leaked else f"clean  {name}")
        if any(found - {CONTROL} for _, found in findings):
            raise CommandError("Marked secrets were written down.", returncode=1)
        if not any(CONTROL in found for _, found in findings):
            raise CommandError("The task's own title was not found, so this is not that desk's data.", returncode=2)
        self.stdout.write(f"None of {len(task.markers)} marked secrets is in any of these {len(findings)} places.")
