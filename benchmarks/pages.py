"""Times the session pages as one tenant grows from 10,000 sessions, in this process and without the network.

    python -m benchmarks.pages [SESSIONS]

It uses a throwaway SQLite database, or the empty one at SESSIONDESK_DATABASE_URL.
"""

import os
import random
import re
import statistics
import sys
import tempfile
import time
from datetime import timedelta
from typing import Any
from uuid import UUID

import django
from django.core.management import call_command
from django.utils import timezone

SMALL = 10_000
LIVE_ONE_IN = 20
PAGES = [
    "/",
    "/history/",
    "/overview/?span=month",
    "/members/",
    "/agents/tenant/",
    "/all-sessions/",
    "/all-sessions/?sort=site",
    "/all-sessions/?sort=-person",
    "/all-sessions/?sort=expires",
    "/all-sessions/?site=site-3.example",
    "/all-sessions/?person=person-3@example.com",
    "/all-sessions/?state=all",
    "/all-sessions/?state=ended&sort=site",
    "/all-sessions/?state=ended&sort=person",
    "/all-sessions/?state=ended&verdict=still_valid",
    "/all-sessions/?state=all&site=site-3.example",
    "/all-sessions/?state=all&person=person-3@example.com",
    "/all-sessions/?state=all&q=no+such+words",
]


class Company:
    """One tenant: five members, five sites, and an admin with 50 live sessions of their own."""

    def __init__(self) -> None:
        from sessions_app.core.actors import Actor, Role
        from sessions_app.sessions.models import Site
        from sessions_app.tenants import people
        from sessions_app.tenants.models import User

        self.tenant = people.create_tenant(actor=Actor.desk(), slug="acme")
        self.users = [User.objects.create(email=f"person-{number}@example.com") for number in range(6)]
        for user in self.users:
            people.add_member(actor=Actor.desk(), tenant=self.tenant, user=user, role=Role.ADMIN)
        self.sites = [Site.unscoped.create(tenant=self.tenant, origin=f"https://site-{n}.example").pk for n in range(5)]
        self.admin, *self.members = map(self._equip, self.users)
        self.random = random.Random(1)
        self.add([self._session(self.admin, live=number < 50) for number in range(200)])

    def grow(self, by: int) -> None:
        for start in range(0, by, SMALL):
            numbers = range(start, min(by, start + SMALL))
            self.add([self._session(self.random.choice(self.members), live=n % LIVE_ONE_IN == 0) for n in numbers])

    def add(self, rows: list[dict[str, Any]]) -> None:
        from sessions_app.core.inserts import insert
        from sessions_app.core.transactions import writing
        from sessions_app.sessions.models import Session

        with writing():
            insert(Session, rows)

    def _equip(self, user: Any) -> dict[str, UUID]:
        from sessions_app.sessions.models import Task
        from sessions_app.tenants.models import Agent, Identity

        own = {"tenant_id": self.tenant.pk, "owner_id": user.pk}
        agent = Agent.unscoped.create(**own, name="Buyer", key_digest=user.email)
        task = Task.unscoped.create(**own, agent=agent, title="Reorder printer paper")
        identity = Identity.unscoped.create(**own, name="work", key="work")
        return own | {"agent_id": agent.pk, "task_id": task.pk, "identity_id": identity.pk}

    def _session(self, person: dict[str, UUID], *, live: bool) -> dict[str, Any]:
        now = timezone.now()
        end = now + timedelta(hours=8)
        verdict = "" if live else self.random.choices(["verified_gone", "still_valid"], [99, 1])[0]
        state = {"expires_at": end, "ends_by": end, "ended_at": None if live else now, "verdict": verdict}
        return person | state | {"site_id": self.random.choice(self.sites)}


def measure(company: Company, rounds: int = 15) -> dict[str, float]:
    from django.core.handlers.wsgi import WSGIHandler
    from django.db import connection
    from django.test import Client, RequestFactory

    with connection.cursor() as cursor:
        cursor.execute("ANALYZE" if connection.vendor == "postgresql" else "SELECT 1")
    client, handler, factory = Client(SERVER_NAME="localhost"), WSGIHandler(), RequestFactory(SERVER_NAME="localhost")
    client.force_login(company.users[0])
    factory.cookies = client.cookies
    seen = dict(re.findall(r'data-(context|poll)="([^"]+)"', client.get("/").content.decode()))
    polling = {"HX-Request": "true", "Desk-Context": seen["context"], "Desk-Poll": seen["poll"]}

    def milliseconds(path: str, status: int, headers: dict[str, str]) -> float:
        environ, start = factory.get(path, headers=headers).environ, time.perf_counter()
        assert handler(environ, _start_response).status_code == status, path
        return (time.perf_counter() - start) * 1000

    calls = {"unchanged poll": ("/", 204, polling), **{path: (path, 200, {}) for path in PAGES}}
    return {name: statistics.median(milliseconds(*call) for _ in range(rounds)) for name, call in calls.items()}


def _start_response(*reply: Any) -> Any:
    """The handler returns the reply too."""


def main() -> None:
    large = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SESSIONDESK_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="dashboard.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        company = Company()
        company.grow(SMALL)
        before = measure(company)
        company.grow(large - SMALL)
        after = measure(company)
    print(f"{'Median, in ms':55} {SMALL:>10,} {large:>10,}  ratio")
    for name in before:
        print(f"{name:55} {before[name]:10.1f} {after[name]:10.1f} {after[name] / before[name]:5.1f}x")


if __name__ == "__main__":
    main()
