"""Adding a tenant from the pages, without anyone gaining a place where the other admins cannot reach them."""

from django.db.models import Count, QuerySet
from django.utils.translation import gettext

from sessions_app.core.actors import Actor, Role
from sessions_app.core.errors import Forbidden
from sessions_app.core.transactions import writing
from sessions_app.tenants.models import Tenant, User
from sessions_app.tenants.people import add_member, create_tenant


def may_found_tenant(actor: Actor) -> bool:
    return actor.is_admin and _admins_of_everything().filter(pk=str(actor.user_id)).exists()


def require_may_found_tenant(actor: Actor) -> None:
    actor.require_person()
    if not may_found_tenant(actor):
        raise Forbidden(gettext("Only someone who is an admin of every tenant can add one. Ask the desk's operator."))


@writing()
def found_tenant(*, actor: Actor, slug: str, name: str) -> Tenant:
    """Everyone who is an admin of every tenant becomes an admin of the new one too."""
    require_may_found_tenant(actor)
    founders = list(_admins_of_everything())
    tenant = create_tenant(actor=actor, slug=slug, name=name)
    for user in founders:
        add_member(actor=actor, tenant=tenant, user=user, role=Role.ADMIN)
    return tenant


def _admins_of_everything() -> QuerySet[User]:
    admins = User.objects.filter(is_active=True, memberships__role=Role.ADMIN)
    return admins.alias(tenants=Count("memberships")).filter(tenants=Tenant.objects.count())
