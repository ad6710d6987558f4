from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from sessions_app.audit.trail import record, record_each
from sessions_app.core.actors import Actor
from sessions_app.core.ids import id_set
from sessions_app.core.transactions import writing
from sessions_app.sessions.models import Alert, Session
from sessions_app.tenants.people import lock_people


@writing()
def raise_alert(session: Session, kind: Alert.Kind, *, actor: Actor) -> None:
    """Once for each session and kind, however often the cause repeats."""
    defaults = {"tenant_id": session.tenant_id, "owner_id": session.owner_id}
    if Alert.unscoped.get_or_create(session=session, kind=kind, defaults=defaults)[1]:
        record("session.alert", session, actor=actor, kind=kind)


def close_alerts(session: Session, *kinds: Alert.Kind) -> None:
    Alert.unscoped.filter(session=session, kind__in=kinds, closed_at=None).update(closed_at=timezone.now())


@writing()
def acknowledge(*, actor: Actor, alert_id: UUID) -> Alert:
    alert = Alert.find_to_change(actor, alert_id)
    actor.require_person()
    if Alert.unscoped.filter(pk=alert.pk, closed_at=None).update(closed_at=timezone.now()):
        record("session.alert_acknowledged", alert.session, actor=actor, kind=alert.kind)
    return alert


def open_alerts(actor: Actor) -> QuerySet[Alert]:
    return Alert.owned_by(actor).filter(closed_at=None).select_related("session__site")


@writing()
def acknowledge_all(*, actor: Actor) -> None:
    actor.require_person()
    lock_people([actor.person_id])
    alerts = list(open_alerts(actor))
    Alert.unscoped.filter(pk__in=id_set(each.pk for each in alerts)).update(closed_at=timezone.now())
    for kind in {each.kind for each in alerts}:
        sessions = [each.session for each in alerts if each.kind == kind]
        record_each("session.alert_acknowledged", sessions, actor=actor, kind=kind)
