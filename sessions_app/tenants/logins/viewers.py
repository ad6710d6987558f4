"""Who is at a page, and in which tenant: one query, and the only reading that a response may use."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from sessions_app.core.actors import Actor, Via
from sessions_app.core.compiled import compiled
from sessions_app.core.errors import Conflict
from sessions_app.core.keys import digest
from sessions_app.tenants.logins.models import WebLogin, idle_limit
from sessions_app.tenants.models import Agent, User
from sessions_app.tenants.second_factor import has_second_factor

RECENT = timedelta(minutes=15)


@dataclass(frozen=True, slots=True, kw_only=True)
class Viewer:
    login_id: UUID
    actor: Actor
    email: str
    tenant: str  # The slug.
    tenant_name: str
    context: str
    seen_at: datetime
    language: str = ""  # The person's choice, if they have made one.
    lacks_second_factor: bool = False  # The tenant requires one, and the person has yet to add it.

    @property
    def environment(self) -> str:
        return str(settings.ENVIRONMENT)

    @property
    def read_only(self) -> bool:
        return self.actor.is_agent

    @property
    def signed_in_recently(self) -> bool:
        return self.actor.signed_in_at is not None and timezone.now() - self.actor.signed_in_at < RECENT

    def require_context(self, seen: str) -> None:
        """Refuse what was prepared before the last switch. The refusal does not give away the new context."""
        if seen == self.context:
            return
        names = {"meant": seen.rpartition(".")[0][:40], "current": self.tenant}
        if names["meant"] in ("", self.tenant):
            message = gettext("This page is out of date. Your current tenant is %(current)s.")
        else:
            message = gettext("This page was opened in %(meant)s, but your current tenant is now %(current)s.")
        raise Conflict(message % names, code="stale_context", meant=names["meant"], current=self.tenant)


def viewer_with(cookie: str) -> Viewer | None:
    """The viewer, if they may see their tenant."""
    viewer = signed_in_with(cookie)
    return None if viewer and viewer.lacks_second_factor else viewer


def signed_in_with(cookie: str) -> Viewer | None:
    """For the pages, which show a person who lacks a required second factor how to add one."""
    if not cookie.isalnum():
        return None
    now = timezone.now()
    for row in _login(key_digest=digest(cookie), now=now, active_since=now - idle_limit()):
        if row.agent_id or row.password_mark == password_mark(row.password):
            return Viewer(
                login_id=row.id,
                actor=_actor(row),
                email=row.email,
                tenant=row.slug,
                tenant_name=row.name,
                context=f"{row.slug}.{row.context}",
                seen_at=row.seen_at,
                language="" if row.agent_id else row.language,
                lacks_second_factor=row.factor_required and not (row.has_factor or row.agent_id),
            )
    return None


@lru_cache(maxsize=1024)
def password_mark(password_hash: str) -> str:
    return User(password=password_hash).get_session_auth_hash()


def _actor(row: Any) -> Actor:
    if row.agent_id:
        user_id = None if row.agent_kind == Agent.Kind.SERVICE else row.user_id
        return Actor(
            via=Via.AGENT, label=row.agent_name, tenant_id=row.tenant_id, user_id=user_id, agent_id=row.agent_id
        )
    return Actor(
        via=Via.WEB,
        label=row.email,
        tenant_id=row.tenant_id,
        user_id=row.user_id,
        role=row.role,
        signed_in_at=row.signed_in_at,
    )


@compiled
def _login(*, key_digest: str, now: datetime, active_since: datetime) -> QuerySet[Any, Any]:
    logins = WebLogin.unscoped.filter(WebLogin.live(now, active_since), key_digest=key_digest)
    return logins.filter(membership__owner__is_active=True, agent__revoked_at=None).values(
        *("id", "agent_id", "context", "password_mark", "signed_in_at", "seen_at"),
        tenant_id=F("membership__tenant_id"),
        slug=F("membership__tenant__slug"),
        name=F("membership__tenant__name"),
        role=F("membership__role"),
        user_id=F("membership__owner_id"),
        email=F("membership__owner__email"),
        language=F("membership__owner__language"),
        password=F("membership__owner__password"),
        factor_required=F("membership__tenant__requires_second_factor"),
        has_factor=has_second_factor("membership__owner_id"),
        agent_kind=F("agent__kind"),
        agent_name=F("agent__name"),
    )
