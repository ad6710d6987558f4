"""Tries a recipe against its site, as far as that can be done without a login."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from django.conf import settings
from django.utils.translation import gettext as _

from sessiondesk import proof
from sessiondesk.addresses import Address
from sessiondesk.host.guard import Guard, Ip
from sessiondesk.host.work import SiteSpec
from sessiondesk.proof.reply import Reply
from sessions_app.core.actors import Actor
from sessions_app.sessions.models import Site

TIMEOUT = 5
STRANGER = proof.Credential(user_agent="Session Desk recipe test")


@dataclass(frozen=True)
class Check:
    outcome: Literal["passed", "failed", "not_checked"]
    text: str


def try_recipe(*, actor: Actor, site: Site) -> list[Check]:
    """Sends at most one GET, to the site's own origin. Of the reply, only its status is shown."""
    actor.require_admin()
    return [*_probe_checks(site), *_beyond_reach(site)]


def _probe_checks(site: Site) -> list[Check]:
    probe = site.recipe.get("probe")
    if not probe:
        return [Check("failed", _("The recipe has no probe, so no logout on this site can be verified."))]
    if not probe["path"].startswith("/"):
        return [Check("not_checked", _("The probe is on another origin, and this test asks only the site itself."))]
    route, address = partial(_route, site), Address.parse(site.origin)
    if not asyncio.run(route(address.host, address.port)):
        return [Check("failed", _("The site's name leads nowhere, or to an address that the desk never contacts."))]
    reply = proof.Site(site.origin, site.recipe, timeout=TIMEOUT, route=route).get(probe["path"], STRANGER)
    return [_judge(reply, probe)]


async def _route(site: Site, host: str, port: int) -> list[Ip]:
    guard = await Guard.protecting([settings.PUBLIC_URL])
    return await guard.route(SiteSpec(site.origin, site.domain, site.registered, {}), host, port)


def _judge(reply: Reply, probe: dict[str, object]) -> Check:
    if reply.is_signed_out(probe):
        text = _("Without a login, the probe page gives the recipe's signed-out answer (status %(status)d).")
        return Check("passed", text % {"status": reply.status})
    if not reply.status:
        return Check("failed", _("The site gave no usable answer. Check its address and its certificate."))
    if reply.is_signed_in(probe):
        return Check("failed", _("The probe page shows the signed-in text even without a login. Choose other text."))
    if reply.is_bot_check:
        return Check("failed", _("The probe page answered with a bot check."))
    if reply.is_outage:
        text = _("The probe page answered with a server error (status %(status)d).")
    else:
        text = _("Without a login, the probe page's answer (status %(status)d) does not match the recipe's %(key)s.")
    return Check("failed", text % {"status": reply.status, "key": reply.unmet_key(probe)})


def _beyond_reach(site: Site) -> Iterator[Check]:
    needs_a_login = {
        "probe": _("Whether a signed-in browser sees the signed-in text."),
        "logout": _("Whether the logout ends a login."),
        "bearer": _("Whether the tokens are where the recipe says."),
        "tenant": _("Whether the look-up names the site tenant."),
    }
    if "logout" not in site.recipe:
        yield Check("failed", _("The recipe has no logout, so logins stay valid until the site expires them."))
    yield from (Check("not_checked", text) for section, text in needs_a_login.items() if section in site.recipe)
