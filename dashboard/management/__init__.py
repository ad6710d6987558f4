"""The server's commands. `manage.py` runs them, and so does `sessiondesk`, which finds this module by entry point."""

import os
import sys
from pathlib import Path

COMMANDS = Path(__file__).parent / "commands"


def run(argv: list[str]) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
    # Imported late, so that listing the commands does not load Django.
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line(argv)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
