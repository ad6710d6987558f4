"""A login switching to another of the site's tenants."""

from django.utils import timezone

from sessions_app.actions.kinds import Kind
from sessions_app.actions.models import Action, Grant, State
from sessions_app.actions.states import move
from sessions_app.audit.trail import record
from sessions_app.core.changes import announce
from sessions_app.core.errors import Forbidden
from sessions_app.core.keys import new_context
from sessions_app.core.text import fold
from sessions_app.core.transactions import writing
from sessions_app.sessions.holders import Holder, locked
from sessions_app.sessions.models import Lease, Session


@writing()
def switch_site_tenant(holder: Holder, site_tenant: str, *, read_from_site: bool = False) -> None:
    """Change the context, and void whatever was asked for or approved under the old tenant."""
    holder = locked(holder)
    if holder.host_id and "tenant" in holder.recipe and not read_from_site:
        raise Forbidden("This session's site tenant is read from the site. Switch it there.", field="site_tenant")
    session = Session.unscoped.get(pk=holder.session_id)
    session.site_tenant_read = read_from_site
    if not read_from_site:
        Lease.unscoped.filter(pk=holder.lease_id).update(meant_site_tenant=site_tenant)
    if fold(site_tenant) != fold(session.site_tenant):
        record("session.site_tenant_switched", session, actor=holder.actor, was=session.site_tenant, now=site_tenant)
        _void(holder, keep_sign_in=not holder.site_tenant_read and read_from_site)
        session.previous_site_tenant, session.site_tenant = session.site_tenant, site_tenant
        session.context = new_context()
    session.save(update_fields=["site_tenant", "previous_site_tenant", "site_tenant_read", "context"])
    announce([session.host_id])


def _void(holder: Holder, *, keep_sign_in: bool) -> None:
    """The site first names its tenant partway through a sign-in, which is then allowed to finish."""
    grants = Grant.unscoped.filter(lease__session_id=holder.session_id, expires_at__gt=timezone.now())
    (grants.exclude(kind=Kind.SIGN_IN) if keep_sign_in else grants).update(remaining=0)
    writes = Action.unscoped.filter(session_id=holder.session_id, deadline__isnull=False, kind__in=Kind.values)
    move(writes, State.CANCELLED, actor=holder.actor, note="The site tenant changed before this could start.")
