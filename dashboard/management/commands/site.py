"""Register a site, with its recipe."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from dashboard.management.base import DeskCommand, migrate
from sessions_app.actions.policy import register_site
from sessions_app.core.actors import Actor
from sessions_app.core.errors import Invalid
from sessions_app.sessions.models import Site
from sessions_app.sessions.recipes import MAX_LENGTH
from sessions_app.tenants.people import tenant_named


class Command(DeskCommand):
    help = "Register a site with its recipe, or list the registered sites."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="register a site; run it again to replace the recipe")
        add.add_argument("origin", metavar="ORIGIN", help="such as https://shop.example")
        add.add_argument("--recipe", type=Path, metavar="FILE.toml")
        for action in (add, actions.add_parser("list", help="print the registered sites")):
            action.add_argument("--tenant", required=True, metavar="SLUG")

    def handle(self, *, action: str, tenant: str, **options: Any) -> None:
        migrate()
        actor = Actor.desk("sessiondesk site", tenant_id=tenant_named(tenant).pk)
        if action == "add":
            self.stdout.write(f"Registered {_summary(_add(actor, options['origin'], options['recipe']))}")
            return
        for site in Site.visible_to(actor).filter(registered=True).order_by("origin"):
            self.stdout.write(_summary(site))


def _add(actor: Actor, origin: str, recipe: Path | None) -> Site:
    try:
        return register_site(actor=actor, origin=origin, recipe_text=_read(recipe) if recipe else None)
    except Invalid as refusal:
        source = "origin" if refusal.field == "origin" else recipe
        raise CommandError(f"{source}: {refusal.message.rstrip('.')}. Nothing was changed.") from None


def _read(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_LENGTH + 1)
    except OSError as error:
        raise CommandError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise CommandError(f"{path}: A recipe must be saved as UTF-8.") from None
    if not text.strip():  # More likely a failed download than a wish to delete the recipe.
        raise CommandError(f"{path}: The file is empty.")
    return text


def _summary(site: Site) -> str:
    return f"{site.origin} (recipe: {', '.join(key for key, value in site.recipe.items() if value) or 'none'})"
