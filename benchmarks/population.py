"""Fills a desk with other people's live sessions: `python -m benchmarks.population SESSIONS [EMAIL]`.

Each has its own task and lease, as if opened over the API, which would take an hour for a million.
"""

import os
import secrets
import sys
from datetime import timedelta
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
django.setup()

from django.db import connection  # noqa: E402
from django.utils import timezone  # noqa: E402

from sessiondesk.addresses import Address  # noqa: E402
from sessions_app.core.ids import new_id  # noqa: E402
from sessions_app.core.inserts import insert  # noqa: E402
from sessions_app.core.transactions import writing  # noqa: E402
from sessions_app.sessions.models import Lease, Session, Site, Task  # noqa: E402
from sessions_app.sessions.sites import site_at  # noqa: E402
from sessions_app.tenants.models import Agent, Identity, Membership, Tenant, User  # noqa: E402

PER_PERSON = 50


def add_sessions(tenant: Tenant, sites: list[Site], email: str, count: int) -> None:
    user, _ = User.objects.get_or_create(email=email)
    own: dict[str, Any] = {"tenant_id": tenant.pk, "owner_id": user.pk}
    Membership.unscoped.get_or_create(**own)
    identity, _ = Identity.unscoped.get_or_create(**own, name="work", key="work")
    agent = Agent.unscoped.create(**own, name="Buyer", key_digest=secrets.token_hex(32))
    own["agent_id"], end = agent.pk, timezone.now() + timedelta(hours=8)

    tasks = [
        own | {"id": new_id(), "title": f"Reorder item {n}", "trace_id": secrets.token_hex(16)} for n in range(count)
    ]
    login = own | {"identity_id": identity.pk, "expires_at": end, "ends_by": end}
    sessions = [
        login | {"id": new_id(), "task_id": task["id"], "site_id": sites[n % len(sites)].pk}
        for n, task in enumerate(tasks)
    ]
    held = {"tenant_id": tenant.pk, "agent_id": agent.pk}
    leases = [
        held | {"session_id": each["id"], "task_id": each["task_id"], "token_digest": secrets.token_hex(32)}
        for each in sessions
    ]
    for model, rows in ((Task, tasks), (Session, sessions), (Lease, leases)):
        insert(model, rows)


def main() -> None:
    total, email = int(sys.argv[1]), "".join(sys.argv[2:])
    tenant = Tenant.objects.get(slug="acme")
    with writing():
        sites = [site_at(Address.parse(f"site-{n}.example"), tenant_id=tenant.pk) for n in range(20)]
        for person in [email] if email else [f"member-{n}@example.com" for n in range(total // PER_PERSON)]:
            add_sessions(tenant, sites, person, total if email else PER_PERSON)
    if connection.vendor == "postgresql":  # What its autovacuum would do within a minute.
        connection.cursor().execute("ANALYZE")


if __name__ == "__main__":
    main()
