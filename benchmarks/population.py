"""Fills a desk with other people's sessions, 50 to a person: `python -m benchmarks.population SESSIONS`.

Each has its own task, lease, action and audit event, as if made over the API, which would take hours for a million.
"""

import argparse
import os
import random
import secrets
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
django.setup()

from django.db import connection  # noqa: E402
from django.utils import timezone  # noqa: E402

from sessiondesk.addresses import Address  # noqa: E402
from sessions_app.actions.models import Action  # noqa: E402
from sessions_app.audit.models import AuditEvent  # noqa: E402
from sessions_app.core.ids import first_id_at  # noqa: E402
from sessions_app.core.inserts import insert  # noqa: E402
from sessions_app.core.transactions import writing  # noqa: E402
from sessions_app.lifecycle.tallies import tally_last_month  # noqa: E402
from sessions_app.sessions.models import Lease, Session, Task  # noqa: E402
from sessions_app.sessions.sites import site_at  # noqa: E402
from sessions_app.tenants.models import Agent, Identity, Membership, Tenant, User  # noqa: E402

PER_PERSON = 50
LIVE_ONE_IN = 20
HISTORY = timedelta(days=30)
BATCH = 20_000

Row = dict[str, Any]


def add_people(tenant: Tenant, emails: list[str]) -> list[Row]:
    known = {user.email: user for user in User.objects.filter(email__in=emails[:1])}
    users = User.objects.bulk_create(User(email=email) for email in emails if email not in known)
    own: list[Row] = [{"tenant_id": tenant.pk, "owner_id": user.pk} for user in (*users, *known.values())]
    Membership.unscoped.bulk_create(Membership(**each) for each in own[: len(users)])
    name = secrets.token_hex(2)
    identities = Identity.unscoped.bulk_create(Identity(**each, name=name, key=name) for each in own)
    agents = Agent.unscoped.bulk_create(Agent(**each, name="Buyer", key_digest=secrets.token_hex(32)) for each in own)
    return [
        each | {"identity_id": identity.pk, "agent_id": agent.pk}
        for each, identity, agent in zip(own, identities, agents, strict=True)
    ]


def rows_of(person: Row, site_id: UUID, began: datetime, *, live: bool) -> dict[Any, Row]:
    """One id serves the session, its task, its lease and its action."""
    key, end = UUID(int=first_id_at(began).int | secrets.randbits(80)), None if live else began
    limit = began + timedelta(hours=8)
    tenant, owner = {"tenant_id": person["tenant_id"]}, {"owner_id": person["owner_id"]}
    made = tenant | {"id": key, "agent_id": person["agent_id"], "created_at": began}
    verdict = "" if live else "still_valid" if random.random() < 0.01 else "verified_gone"
    task = {"title": f"Reorder item {key.hex[-4:]}", "trace_id": key.hex, "seen_at": began, "finished_at": end}
    login = {"site_id": site_id, "expires_at": limit, "ends_by": limit, "ended_at": end, "verdict": verdict}
    read = {"kind": "view_page", "tier": "parallel", "state": "allowed", "url": "https://shop.example/", "reason": ""}
    event = {"event": "session.opened" if live else "session.ended", "via": "agent", "actor": "Buyer", "at": began}
    return {
        Task: made | owner | task | {"state": "running" if live else "succeeded"},
        Session: made | person | login | {"task_id": key, "end_reason": "" if live else "task_finished"},
        Lease: made | {"session_id": key, "task_id": key, "token_digest": key.hex},
        Action: made | person | read | {"task_id": key, "session_id": key, "lease_id": key},
        AuditEvent: tenant | owner | event | {"id": key, "subject_id": key},
    }


def add_sessions(people: list[Row], sites: list[UUID], total: int, *, ended: int) -> None:
    now = timezone.now()
    for start in range(0, total, BATCH):
        tables = defaultdict(list)
        for n in range(start, min(total, start + BATCH)):
            began = now - (HISTORY * (ended - n) / ended if n < ended else timedelta(milliseconds=total - n))
            for model, row in rows_of(people[n % len(people)], random.choice(sites), began, live=n >= ended).items():
                tables[model].append(row)
        with writing():
            for model, rows in tables.items():
                insert(model, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sessions", type=int)
    parser.add_argument("--person", help="give them all to this e-mail address")
    parser.add_argument("--history", action="store_true", help="one in 20 is live; the rest ended over 30 days")
    options = parser.parse_args()
    random.seed(options.sessions)
    tenant, total = Tenant.objects.get(slug="acme"), options.sessions
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA cache_size=-1000000")
    with writing():
        sites = [site_at(Address.parse(f"site-{n}.example"), tenant_id=tenant.pk).pk for n in range(20)]
        first = User.objects.filter(email__startswith="member-").count()
        members = [f"member-{first + n}@example.com" for n in range(max(total // PER_PERSON, 1))]
        people = add_people(tenant, [options.person] if options.person else members)
    add_sessions(people, sites, total, ended=total - total // LIVE_ONE_IN if options.history else 0)
    if options.history:
        tally_last_month()
    if connection.vendor == "postgresql":  # What its autovacuum would do within a minute.
        connection.cursor().execute("VACUUM ANALYZE")


if __name__ == "__main__":
    main()
