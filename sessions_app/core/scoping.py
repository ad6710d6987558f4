"""The one place that decides whose rows an actor reaches."""

from typing import ClassVar, Self, TypeVar
from uuid import UUID

from django.db import models
from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from sessions_app.core.actors import Actor, Role
from sessions_app.core.errors import Forbidden, NotFound
from sessions_app.core.ids import new_id

NOTHING = Q(pk__isnull=True)

Row = TypeVar("Row", bound=models.Model)


def one(rows: QuerySet[Row], pk: UUID) -> Row:
    for row in rows.filter(pk=pk):
        return row
    raise not_found()


def not_found() -> NotFound:
    return NotFound(gettext("There is nothing here with that id."), field="id")


class TenantRow(models.Model):
    """A row that belongs to one tenant.

    There is no `objects` manager, so a query that forgets to say who is asking does not run. Requests go through
    `visible_to` or `changeable_by`; `unscoped` is for token look-ups and jobs, and never appears in `dashboard`.
    """

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    tenant = models.ForeignKey("sessions_app.Tenant", models.CASCADE, related_name="+", db_index=False)

    unscoped: ClassVar[models.Manager[Self]] = models.Manager()

    # The roles that see every row of the tenant, and not only their own.
    overseers: ClassVar[tuple[Role, ...]] = (Role.ADMIN, Role.AUDITOR)

    class Meta:
        abstract = True

    @classmethod
    def of_person(cls, actor: Actor) -> Q:
        return Q(owner_id=actor.user_id)

    @classmethod
    def of_agent(cls, actor: Actor) -> Q:
        return NOTHING

    @classmethod
    def owned_by(cls, actor: Actor) -> QuerySet[Self]:
        """The actor's own rows, whatever its role."""
        return cls._in_tenant(actor).filter(cls.of_agent(actor) if actor.is_agent else cls.of_person(actor))

    @classmethod
    def visible_to(cls, actor: Actor) -> QuerySet[Self]:
        oversees = actor.role in cls.overseers and not actor.is_agent
        return cls._in_tenant(actor) if oversees else cls.owned_by(actor)

    @classmethod
    def changeable_by(cls, actor: Actor) -> QuerySet[Self]:
        return cls.visible_to(actor) if actor.is_admin else cls.owned_by(actor)

    @classmethod
    def find(cls, actor: Actor, pk: UUID) -> Self:
        return one(cls.visible_to(actor), pk)

    @classmethod
    def find_to_change(cls, actor: Actor, pk: UUID) -> Self:
        row = cls.find(actor, pk)
        if actor.role == Role.AUDITOR and not cls.changeable_by(actor).filter(pk=pk).exists():
            raise Forbidden(gettext("Auditors can read this, but cannot change it."))
        return row

    @classmethod
    def _in_tenant(cls, actor: Actor) -> QuerySet[Self]:
        return cls.unscoped.filter(tenant_id=actor.in_tenant)
