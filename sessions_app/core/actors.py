"""Who is asking. Every rule takes an actor, and never looks at a request."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from django.db import models
from django.utils.translation import gettext, gettext_lazy

from sessions_app.core.errors import Forbidden


class Role(models.TextChoices):
    MEMBER = "member", gettext_lazy("Member")
    ADMIN = "admin", gettext_lazy("Admin")
    AUDITOR = "auditor", gettext_lazy("Auditor")


class Via(StrEnum):
    WEB = "web"  # A person at the desk's own pages.
    SCRIPT = "script"  # A person's management key.
    AGENT = "agent"  # An agent's key, one of its leases, or its read-only link.
    DESK = "desk"  # A job, a browser host, or an operator's command.


@dataclass(frozen=True, slots=True, kw_only=True)
class Actor:
    via: Via
    label: str
    tenant_id: UUID | None = None
    user_id: UUID | None = None
    agent_id: UUID | None = None
    role: str = Role.MEMBER
    signed_in_at: datetime | None = None

    @classmethod
    def desk(cls, label: str = "Session Desk", *, tenant_id: UUID | None = None) -> "Actor":
        """The desk itself. Within a tenant it has an admin's reach; without one it can see no row."""
        return cls(via=Via.DESK, label=label, tenant_id=tenant_id, role=Role.ADMIN)

    @property
    def in_tenant(self) -> UUID:
        """The tenant's id, where there has to be one."""
        if self.tenant_id is None:
            raise ValueError("This actor is in no tenant.")
        return self.tenant_id

    @property
    def person_id(self) -> UUID:
        if self.user_id is None:
            raise ValueError("This actor stands for no one person.")
        return self.user_id

    @property
    def is_agent(self) -> bool:
        return self.via == Via.AGENT

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN and not self.is_agent

    def require_person(self) -> None:
        """For decisions, which no key or token can make."""
        if self.via != Via.WEB:
            raise Forbidden(gettext("Only a person signed in to the desk can do this."))

    def require_admin(self) -> None:
        if not self.is_admin or self.via == Via.SCRIPT:
            raise Forbidden(gettext("Only an admin signed in to the desk can do this."))
