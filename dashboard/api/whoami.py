from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.conf import settings
from ninja import Router
from pydantic import BaseModel
from typing_extensions import TypedDict

from dashboard.api.auth import Call, LeaseCall, any_bearer, lease_token
from dashboard.api.fields import Name
from dashboard.api.logins import LoginFacts, login_facts, web_login
from dashboard.api.replies import Reply
from sessions_app.actions.guards import require_context
from sessions_app.actions.switches import switch_site_tenant
from sessions_app.sessions.holders import Holder, holder_of_lease
from sessions_app.tenants.agents import KeyHolder
from sessions_app.tenants.logins.viewers import Viewer

router = Router(tags=["Who am I"], auth=lease_token)


class SwitchIn(BaseModel):
    site_tenant: Name
    context: Name = ""


class TaskFacts(TypedDict):
    id: UUID
    title: str
    trace_id: str


class SessionFacts(TypedDict):
    id: UUID
    mode: str
    hosted: bool


class LeaseFacts(TypedDict):
    tenant: str
    environment: str
    user: str
    identity: str
    site: str
    site_tenant: str | None
    site_tenant_source: Literal["site", "claimed"] | None
    site_environment: str | None
    expires_at: datetime
    context: str
    lease: UUID
    may: list[str]
    paused: bool
    task: TaskFacts
    session: SessionFacts


class KeyFacts(TypedDict):
    tenant: str
    environment: str
    user: str
    role: str
    agent: str
    kind: str


@router.get("/whoami", response=LeaseFacts | KeyFacts | LoginFacts, auth=[any_bearer, web_login])
def whoami(request: Call[KeyHolder | Holder | Viewer]) -> Reply:
    """Where and as whom the caller is acting. Send a lease's `context` with each write."""
    caller = request.auth
    if isinstance(caller, Viewer):
        return Reply(login_facts(caller))
    return Reply(lease_facts(caller) if isinstance(caller, Holder) else key_facts(caller))


@router.post("/site-tenant", response=LeaseFacts)
def switch(request: LeaseCall, body: SwitchIn) -> Reply:
    """Report that the login now acts as another of the site's tenants. This voids the session's approvals."""
    if body.context:
        require_context(request.auth, body.context)
    switch_site_tenant(request.auth, body.site_tenant)
    return Reply(lease_facts(holder_of_lease(request.auth.lease_id)))


@router.get("/recipe", response=dict[str, Any])
def get_recipe(request: LeaseCall) -> Reply:
    """The recipe of the lease's site, or an empty object."""
    return Reply(request.auth.recipe)


def lease_facts(holder: Holder) -> LeaseFacts:
    return {
        "tenant": holder.tenant_slug,
        "environment": settings.ENVIRONMENT,
        "user": holder.email,
        "identity": holder.identity,
        "site": holder.origin,
        "site_tenant": holder.site_tenant or None,
        "site_tenant_source": ("site" if holder.site_tenant_read else "claimed") if holder.site_tenant else None,
        "site_environment": holder.recipe.get("environment"),
        "expires_at": holder.expires_at,
        "context": holder.context,
        "lease": holder.lease_id,
        "may": holder.may,
        "paused": holder.paused,
        "task": {"id": holder.task_id, "title": holder.title, "trace_id": holder.trace_id},
        "session": {"id": holder.session_id, "mode": holder.mode, "hosted": holder.host_id is not None},
    }


def key_facts(key: KeyHolder) -> KeyFacts:
    return {
        "tenant": key.tenant_slug,
        "environment": settings.ENVIRONMENT,
        "user": key.email,
        "role": key.actor.role,
        "agent": key.name,
        "kind": key.kind,
    }
