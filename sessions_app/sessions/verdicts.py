"""What is known about a login after its end."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor
from sessions_app.core.batches import in_batches
from sessions_app.core.changes import announce
from sessions_app.core.text import tidy
from sessions_app.sessions.alerts import close_alerts, raise_alert
from sessions_app.sessions.models import Alert, Session, Verdict
from sessions_app.tenants.people import lock_people

# All counted from the session's end. A host is asked for proof at once, and again at each repeat.
REPEATS = (timedelta(minutes=1), timedelta(minutes=10), timedelta(minutes=60))
UNCONFIRMED_AFTER = timedelta(minutes=5)
LAST_WORD = REPEATS[-1] + timedelta(minutes=2)
FOLLOW_UPS = sorted([*REPEATS, UNCONFIRMED_AFTER, LAST_WORD])


def set_verdict(session: Session, verdict: Verdict, *, actor: Actor, detail: str = "", proved: bool = True) -> None:
    """Call this holding the person's lock. A check that shows nothing never overrules one that showed something."""
    known = session.verdict in (Verdict.VERIFIED_GONE, Verdict.STILL_VALID)
    changed = verdict != session.verdict and (verdict == Verdict.VERIFIED_GONE or not known)
    if changed or verdict == session.verdict:
        session.verdict, session.verdict_detail = verdict, tidy(detail)[:300]
    if proved:
        session.proved_at = timezone.now()
    if not session.hosted or verdict in (Verdict.VERIFIED_GONE, Verdict.UNVERIFIABLE):
        session.next_check_at = None
    session.save(update_fields=["verdict", "verdict_detail", "proved_at", "next_check_at"])
    if changed:
        record("session.verdict", session, actor=actor, verdict=verdict)
        announce([session.pk])
        _update_alerts(session, actor)


def _update_alerts(session: Session, actor: Actor) -> None:
    close_alerts(session, Alert.Kind.UNCONFIRMED)
    if session.verdict == Verdict.VERIFIED_GONE:
        close_alerts(session, Alert.Kind.STILL_VALID, Alert.Kind.INCONCLUSIVE, Alert.Kind.LOST)
    elif session.verdict == Verdict.STILL_VALID:
        raise_alert(session, Alert.Kind.STILL_VALID, actor=actor)
    elif session.verdict == Verdict.INCONCLUSIVE and session.next_check_at is None:
        raise_alert(session, Alert.Kind.INCONCLUSIVE, actor=actor)


def follow_up_endings() -> None:
    """Ask hosts for proof again, and tell people about endings that nobody has confirmed."""
    in_batches(Session.unscoped.filter(next_check_at__lte=timezone.now()), _follow_up)


def _follow_up(due: QuerySet[Session]) -> None:
    lock_people(due.values_list("owner_id", flat=True))
    for session in due:
        assert session.ended_at
        age = timezone.now() - session.ended_at
        if session.verdict == Verdict.PENDING and age >= UNCONFIRMED_AFTER:
            raise_alert(session, Alert.Kind.UNCONFIRMED, actor=Actor.desk())
        if session.verdict == Verdict.INCONCLUSIVE and age >= LAST_WORD:
            raise_alert(session, Alert.Kind.INCONCLUSIVE, actor=Actor.desk())
        ahead = FOLLOW_UPS if session.hosted else [UNCONFIRMED_AFTER]
        session.next_check_at = next((session.ended_at + wait for wait in ahead if wait > age), None)
        if session.hosted:
            session.checks = 1 + sum(wait <= age for wait in REPEATS)
            announce([session.host_id])
        session.save(update_fields=["next_check_at", "checks"])
