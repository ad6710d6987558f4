"""Remove the second factor of a person who has lost it, when no admin can."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from dashboard.management.base import DeskCommand, migrate
from sessions_app.core.actors import Actor
from sessions_app.tenants.models import Membership
from sessions_app.tenants.people import clean_email, tenant_named
from sessions_app.tenants.second_factor import remove_second_factor


class Command(DeskCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--tenant", required=True, metavar="SLUG")
        parser.add_argument("--email", required=True)

    def handle(self, *, tenant: str, email: str, **options: Any) -> None:
        migrate()
        actor = Actor.desk("Operator", tenant_id=tenant_named(tenant).pk)
        membership = Membership.visible_to(actor).filter(owner__email=clean_email(email)).first()
        if membership is None:
            raise CommandError(f"{email} is not a member of {tenant}.")
        remove_second_factor(actor=actor, membership_id=membership.pk)
        self.stdout.write(f"{membership.owner.email} has no second factor now.")
