"""An agent's single-use link to a read-only login. Until it is opened, the link's token stands in for the cookie."""

import secrets
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext

from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.errors import Forbidden, NotFound
from sessions_app.core.keys import digest
from sessions_app.core.transactions import writing
from sessions_app.tenants.logins.models import WebLogin
from sessions_app.tenants.logins.store import SessionStore, login_with
from sessions_app.tenants.models import Agent, Membership

LINK_LIFE = timedelta(minutes=2)
LOGIN_LIFE = timedelta(hours=1)


@writing()
def make_agent_link(actor: Actor) -> tuple[str, datetime]:
    if not actor.is_agent:
        raise Forbidden(gettext("Only an agent's key can ask for a read-only link."), code="wrong_credential")
    agent = Agent.owned_by(actor).get()
    membership = Membership.unscoped.get(tenant_id=agent.tenant_id, owner_id=agent.owner_id)
    token, ends_by = secrets.token_urlsafe(32), timezone.now() + LINK_LIFE
    WebLogin.unscoped.create(key_digest=digest(_stand_in(token)), membership=membership, agent=agent, ends_by=ends_by)
    record("agent.link_made", agent, actor=actor)
    return token, ends_by


@writing()
def open_agent_link(token: str, session: SessionStore, *, address: str, browser: str) -> None:
    session.flush()
    unopened = login_with(_stand_in(token))
    if not session.take_over(unopened, address=address, browser=browser, ends_by=timezone.now() + LOGIN_LIFE):
        raise NotFound(gettext("This link has been used or has expired. The agent can ask for a new one."))


def _stand_in(token: str) -> str:
    # A cookie has only letters and digits, so an unopened link never works as one.
    return f"unopened link of an agent: {token}"
