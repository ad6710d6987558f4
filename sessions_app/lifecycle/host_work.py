"""Everything that one host should be running now, and what it reports back with its heartbeat."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from sessiondesk.addresses import Address
from sessions_app.actions.interception import awaited
from sessions_app.actions.models import Action
from sessions_app.actions.switches import switch_site_tenant
from sessions_app.core.scoping import not_found
from sessions_app.core.transactions import writing
from sessions_app.recovery.heartbeat import beat_for
from sessions_app.sessions.alerts import raise_alert
from sessions_app.sessions.holders import Holder, holder_of_lease
from sessions_app.sessions.hosts import sessions_of
from sessions_app.sessions.models import Alert, Host, Lease, Session, Site, TakeOver, Verdict
from sessions_app.sessions.sites import domain_of

Json = dict[str, Any]
RulesByDomain = defaultdict[tuple[UUID, str], list[Json]]


@dataclass(frozen=True, slots=True)
class Work:
    sessions: list[Json]
    checks: list[Json]
    watched: list[UUID]  # The rows whose change would change it.
    next_due: datetime | None  # When the clock alone will.


def work_for(host: Host) -> Work:
    now = timezone.now()
    sessions = list(sessions_of(host).filter(Session.live(now)).select_related("site", "owner").order_by("pk"))
    leases = list(_live_leases(now).filter(session__in=sessions).select_related("agent").order_by("pk"))
    actions = list(awaited([lease.task_id for lease in leases], now))
    watched = [host.pk, *(each.site_id for each in sessions), *(each.agent_id for each in leases)]
    return Work(
        sessions=_described(sessions, leases, actions),
        checks=_checks(host),
        watched=[*watched, *(each.pk for each in (*leases, *actions))],
        next_due=min((each.expires_at for each in sessions), default=None),
    )


def take_report(host: Host, session_id: UUID, *, connected: list[UUID], **counts: int) -> None:
    session = sessions_of(host).filter(pk=session_id)
    if session.exclude(**counts).exists():
        with writing():
            session.update(**counts)
    for lease in _live_leases(timezone.now()).filter(session__in=session, pk__in=connected):
        beat_for(holder_of_lease(lease.pk))


def take_site_tenant(host: Host, session_id: UUID, site_tenant: str) -> None:
    lease = _live_leases(timezone.now()).filter(session_id=session_id, session__host=host).first()
    if lease is None:
        raise not_found()
    switch_site_tenant(holder_of_lease(lease.pk), site_tenant, read_from_site=True)


def flag_trespass(holder: Holder) -> None:
    raise_alert(Session.unscoped.get(pk=holder.session_id), Alert.Kind.FOREIGN_WINDOW, actor=holder.actor)


def _live_leases(now: datetime) -> QuerySet[Lease]:
    return Lease.unscoped.filter(Lease.live(now), admitted=True, agent__revoked_at=None)


def _described(sessions: list[Session], leases: list[Lease], actions: list[Action]) -> list[Json]:
    parts: defaultdict[UUID, Json] = defaultdict(lambda: {"leases": [], "actions": []})
    for lease in leases:
        paused = lease.agent.paused_at is not None
        parts[lease.session_id]["leases"].append({"id": lease.pk, "cdp_digest": lease.cdp_digest, "paused": paused})
    for action in actions:
        parts[action.session_id]["actions"].append({"id": action.pk, "state": action.current, "note": action.note})
    for each in TakeOver.unscoped.filter(session__in=sessions):
        take_over = {"id": each.pk, "window": each.window, "lease": each.lease_id, "ended": each.ended}
        parts[each.session_id]["take_over"] = take_over
    rules = _rules_by_domain([session.site for session in sessions])
    return [_session(each, rules) | parts[each.pk] for each in sessions]


def _rules_by_domain(sites: list[Site]) -> RulesByDomain:
    """A host brings a read to the gate if any of these may name it. The gate knows whose rules hold there."""
    tenants, domains = {site.tenant_id for site in sites}, {domain for site in sites for domain in _domains(site)}
    rules: RulesByDomain = defaultdict(list)
    for site in Site.unscoped.filter(tenant_id__in=tenants, domain__in=domains, registered=True).order_by("pk"):
        rules[site.tenant_id, site.domain] += site.recipe.get("rules", ())
    return rules


def _domains(site: Site) -> list[str]:
    extra = (domain_of(Address.parse(origin)) for origin in site.recipe.get("extra_origins", ()))
    return sorted({site.domain, *extra})


def _session(session: Session, by_domain: RulesByDomain) -> Json:
    site = session.site
    rules = [rule for domain in _domains(site) for rule in by_domain[site.tenant_id, domain]]
    recipe = site.recipe | {"rules": rules} if rules else site.recipe
    return {
        "id": session.pk,
        "user": session.owner.email,
        "site": {"origin": site.origin, "domain": site.domain, "registered": site.registered, "recipe": recipe},
        "websockets": session.websockets or site.recipe.get("websockets", False),
    }


def _checks(host: Host) -> list[Json]:
    ended = sessions_of(host).filter(next_check_at__isnull=False).order_by("pk").values_list("pk", "checks", "verdict")
    return [{"id": pk, "checks": checks, "answered": verdict != Verdict.PENDING} for pk, checks, verdict in ended]
