from uuid import UUID

from django.utils.translation import gettext as _

from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.errors import Conflict
from sessions_app.core.scoping import one
from sessions_app.core.text import fold, required
from sessions_app.core.transactions import writing
from sessions_app.tenants.models import Identity


@writing()
def identity_named(*, actor: Actor, owner_id: UUID, name: str) -> Identity:
    """Made on first use. "Work" and " work" are one identity."""
    name = required(name, field="identity", limit=60)
    identity, created = Identity.unscoped.get_or_create(
        tenant_id=actor.in_tenant, owner_id=owner_id, key=fold(name), defaults={"name": name}
    )
    if created:
        record("identity.created", identity, actor=actor, name=name)
    return identity


@writing()
def rename_identity(*, actor: Actor, identity_id: UUID, name: str) -> Identity:
    identity = one(Identity.owned_by(actor), identity_id)
    name = required(name, field="name", limit=60)
    if Identity.owned_by(actor).filter(key=fold(name)).exclude(pk=identity.pk).exists():
        raise Conflict(_("You have an identity with that name already."), field="name")
    record("identity.renamed", identity, actor=actor, was=identity.name, name=name)
    identity.name, identity.key = name, fold(name)
    identity.save(update_fields=["name", "key"])
    return identity
