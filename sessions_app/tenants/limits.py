"""The numbers that a tenant's admins can change."""

from django.core.exceptions import ValidationError

from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.errors import Invalid
from sessions_app.core.transactions import writing
from sessions_app.tenants.models import Tenant

LIMITS = ("idle_minutes", "lifetime_minutes", "approval_minutes", "waiting_limit")
EVIDENCE_SETTINGS = ("retention_days", "history_days", "raw_channel", "raw_days")


@writing()
def set_limits(*, actor: Actor, **limits: int) -> None:
    """The new limits hold for sessions and approvals from now on."""
    actor.require_admin()
    tenant = Tenant.objects.get(pk=actor.in_tenant)
    settable = {*LIMITS, *EVIDENCE_SETTINGS}
    changed = {name: value for name, value in limits.items() if name in settable and value != getattr(tenant, name)}
    for name, value in changed.items():
        setattr(tenant, name, value)
    try:
        tenant.clean_fields()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Invalid(messages[0], field=field) from None
    if changed:
        tenant.save(update_fields=list(changed))
        record("tenant.limits_changed", tenant, actor=actor, **changed)
