"""A backup does not know what ended, or which approval was used, after it was made."""

from sessions_app.core.actors import Actor
from sessions_app.core.transactions import writing
from sessions_app.lifecycle.ending import end_sessions
from sessions_app.sessions.models import EndReason, Session
from sessions_app.tenants.logins.models import WebLogin
from sessions_app.tenants.models import Link


@writing()
def end_what_was_live() -> int:
    """So that no ended session, login or link works again, and no approval runs a second time."""
    WebLogin.unscoped.all().delete()
    Link.unscoped.all().delete()
    return end_sessions(Session.unscoped.all(), actor=Actor.desk("Operator"), reason=EndReason.RESTORED)
