"""The isolation probe, run against the desk's own notes."""

import secrets
from dataclasses import replace

from django.db import transaction

from sessiondesk.doctor import Key, Report, probe
from sessiondesk.doctor.probing import PROBE_SITE
from sessions_app.core.actors import Actor, Role
from sessions_app.core.transactions import writing
from sessions_app.lifecycle.opening import open_lease
from sessions_app.notes.store import search_notes, write_note
from sessions_app.sessions.holders import Holder, holder_of_token
from sessions_app.sessions.tasks import start_task
from sessions_app.tenants.agents import issue_key, key_holder
from sessions_app.tenants.models import Tenant, User
from sessions_app.tenants.people import add_member, create_tenant


def probe_notes(*, actor: Actor) -> Report:
    """Real tenants, keys and sessions go through the real rules, in a transaction that is never committed."""
    actor.require_admin()
    with writing():
        holders = {Key(str(h.tenant_id), str(h.agent_id), str(h.session_id)): h for h in _neighbours()}
        report = probe(
            lambda key, text: write_note(holders[key], text),
            lambda key, query: search_notes(holders[key], query),
            keys=list(holders),
        )
        transaction.set_rollback(True)
    return report


def _neighbours() -> list[Holder]:
    """A session, then one each of the same identity, and of another identity, agent, person and tenant."""
    tenant = _tenant()
    person = _member(tenant)
    agent = _agent(person)
    others = (_agent(person), _agent(_member(tenant)), _agent(_member(_tenant())))
    return [_session(agent), _session(agent), _session(agent, "second probe"), *map(_session, others)]


def _tenant() -> Tenant:
    return create_tenant(actor=Actor.desk(), slug=f"probe-{secrets.token_hex(8)}")


def _member(tenant: Tenant) -> Actor:
    user = User.objects.create(email=f"{secrets.token_hex(8)}@isolation-probe.invalid")
    add_member(actor=Actor.desk(), tenant=tenant, user=user, role=Role.MEMBER)
    return replace(Actor.desk(tenant_id=tenant.pk), user_id=user.pk)


def _agent(person: Actor) -> Actor:
    _, key = issue_key(actor=person, name="Probe")
    return key_holder(key).actor


def _session(agent: Actor, identity: str = "probe") -> Holder:
    task = start_task(actor=agent, title="Isolation probe")
    return holder_of_token(open_lease(actor=agent, task_id=task.pk, site=PROBE_SITE, identity=identity).issued.token)
