"""Create a tenant, an account and an agent, and print the agent's key."""

import json
from argparse import ArgumentParser
from typing import Any

from dashboard.environment import env
from dashboard.management.base import DeskCommand, migrate
from sessions_app.tenants.bootstrap import bootstrap


class Command(DeskCommand):
    help = f"{__doc__} What exists already is left as it is. A new account's password is SESSIONDESK_PASSWORD."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--tenant", required=True, metavar="SLUG")
        parser.add_argument("--email", required=True)
        parser.add_argument("--role", default="member", help="member (the default), admin or auditor")
        parser.add_argument("--agent", default="Agent", metavar="NAME", help="the name that pages show for the agent")

    def handle(self, *, tenant: str, email: str, role: str, agent: str, **options: Any) -> None:
        migrate()
        password = env.ENVIRON.get("SESSIONDESK_PASSWORD", "")
        key = bootstrap(slug=tenant, email=email, role=role, password=password, agent_name=agent)
        self.stdout.write(json.dumps({"agent_key": key}))
