"""Check the settings; with --deploy, for a desk that is open to others."""

# Django's own command, listed here because an installed desk has no manage.py.
from django.core.management.commands.check import Command

__all__ = ["Command"]
