"""The checks that a write must pass when it is asked for, and again when it starts."""

from collections.abc import Iterable

from sessions_app.actions.asks import Ask
from sessions_app.actions.kinds import Kind, Tier, kinds_in, known_kind
from sessions_app.core.errors import Conflict, Forbidden, Invalid
from sessions_app.core.text import fold
from sessions_app.sessions.holders import Holder
from sessions_app.sessions.models import Session
from sessions_app.sessions.sites import covers
from sessions_app.tenants.agents import agent_paused

ANY_WRITE = "any_write"
NOT_KNOWN = "not known"


def purpose(may: Iterable[str] | None) -> list[str]:
    """The serial kinds that a lease may ask for. Every lease may ask to sign in."""
    serial = kinds_in(Tier.SERIAL)
    kinds = {Kind.SIGN_IN}
    for name in may or ():
        kind = known_kind(name)
        if fold(name).replace(" ", "_").replace("-", "_") == ANY_WRITE:
            kinds.update(serial)
        elif kind in serial:
            kinds.add(kind)
        elif kind not in kinds_in(Tier.PARALLEL):
            raise Invalid(f"may takes {ANY_WRITE} or any of: {', '.join(serial)}.", field="may")
    if len(kinds) > 1:
        kinds.add(Kind.OTHER_WRITE)
    return [kind.value for kind in serial if kind in kinds]


def require_unpaused(holder: Holder) -> None:
    if holder.paused:
        raise agent_paused()


def require_context(holder: Holder, context: str, *, meant: str = "") -> None:
    """The refusal names both tenants and withholds the new context: the caller has to look."""
    if context == holder.context:
        return
    current = holder.site_tenant or NOT_KNOWN
    if context.startswith(holder.session_context):
        meant, cause = meant or current, "The task was interrupted since this context was read"
    else:
        previous = Session.unscoped.values_list("previous_site_tenant", flat=True).get(pk=holder.session_id)
        meant = previous if fold(meant) in ("", fold(current)) and previous else meant or NOT_KNOWN
        cause = f"This context is from when the site tenant was {meant}"
    message = f"{cause}; the site tenant is now {current}. Nothing was done. Call whoami and look at the page again."
    raise Conflict(message, code="stale_context", field="context", meant=meant, current=current)


def require_site_tenant(holder: Holder, meant: str) -> None:
    if fold(meant) != fold(holder.site_tenant):
        meant, current = meant or "not stated", holder.site_tenant or NOT_KNOWN
        message = f"This action's site_tenant is {meant}, but the login's is {current}. Nothing was done."
        raise Conflict(message, code="wrong_tenant", field="site_tenant", meant=meant, current=current)


def require_allowed_write(holder: Holder, ask: Ask, kind: str) -> None:
    require_context(holder, ask.context, meant=ask.site_tenant)
    require_site_tenant(holder, ask.site_tenant)
    reach = [*holder.recipe.get("extra_origins", ()), *([provider_of(holder, ask)] if kind == Kind.SIGN_IN else ())]
    if not covers(holder.origin, ask.address, extra_origins=reach):
        message = f"This session is for {holder.origin}, and cannot write to {ask.address.origin}."
        raise Forbidden(message, code="outside_site", field="url")
    if kind not in holder.may:
        message = f"This lease may ask for {', '.join(holder.may)}, but not {kind}. Take a lease whose may has it."
        raise Forbidden(message, code="outside_purpose", field="kind")


def provider_of(holder: Holder, ask: Ask) -> str:
    """The identity provider to name to the person, if this sign-in goes through one."""
    known = holder.recipe.get("identity_providers", ())
    return ask.address.origin if ask.address.origin in known else ask.identity_provider
