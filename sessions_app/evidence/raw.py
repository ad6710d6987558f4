"""The raw channel: off by default, encrypted, soon forgotten, and read only by auditors who give a reason."""

import secrets
from datetime import timedelta
from uuid import UUID

from cryptography.fernet import InvalidToken
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from sessiondesk.evidence.allow_list import RAW
from sessiondesk.evidence.capture import RAW_PER_STEP
from sessions_app.audit.models import AuditEvent
from sessions_app.audit.trail import record
from sessions_app.core.actors import Actor, Role
from sessions_app.core.batches import in_batches
from sessions_app.core.errors import Conflict, Forbidden
from sessions_app.core.ids import first_id_at
from sessions_app.core.inserts import insert
from sessions_app.core.scoping import one
from sessions_app.core.sealing import seal, unseal
from sessions_app.core.text import required
from sessions_app.core.transactions import writing
from sessions_app.evidence.models import RawKey, RawRecord
from sessions_app.tenants.models import Tenant


def keep_raw(values: list[tuple[str, str, str]], *, tenant_id: UUID, task_id: UUID) -> None:
    """Keep each (span, field, text) if the tenant has turned the channel on. Call this inside a transaction."""
    if not values or not Tenant.objects.filter(pk=tenant_id, raw_channel=True).exists():
        return
    key = RawKey.objects.select_for_update(no_key=True).order_by("pk").last() or _new_key()
    of_steps = RawRecord.unscoped.filter(tenant_id=tenant_id, task_id=task_id, span__in={span for span, _, _ in values})
    kept = set(of_steps.values_list("span", "field"))
    shared = {"tenant_id": tenant_id, "task_id": task_id, "key_id": key.pk}
    rows = [
        {"span": span, "field": name, "sealed": seal(_masked(name, text), purpose=key.salt), **shared}
        for span, name, text in values
        if (span, name) not in kept
    ]
    insert(RawRecord, rows)


def raw_records(actor: Actor) -> QuerySet[RawRecord]:
    """Those that exist by the clock, so that a stopped scheduler keeps nothing readable for longer."""
    days = Tenant.objects.get(pk=actor.in_tenant).raw_days
    return RawRecord.visible_to(actor).filter(pk__gte=first_id_at(timezone.now() - timedelta(days=days)))


@writing()
def read_raw(*, actor: Actor, record_id: UUID, reason: str) -> str:
    row = one(raw_records(actor).select_related("key", "task"), record_id)
    actor.require_person()
    if actor.role != Role.AUDITOR:
        raise Forbidden(gettext("Only an auditor can read raw data."))
    reason = required(reason, field="reason", limit=300)
    text = _opened(row)
    if text is None:
        raise Conflict(gettext("This was encrypted under a secret that the desk no longer has."))
    record("task.raw_read", row.task, actor=actor, field=row.field, reason=reason)
    return text


def reads_of(actor: Actor) -> QuerySet[AuditEvent]:
    """Each time that an auditor read this person's raw data."""
    return AuditEvent.owned_by(actor).filter(event="task.raw_read")


def rotate_key() -> int:
    """Encrypt everything under a new key, and destroy the old ones. Returns how many could not be opened."""
    with writing():
        key = _new_key()
    older = RawRecord.unscoped.filter(key_id__lt=key.pk)
    lost: list[UUID] = []
    in_batches(older, lambda batch: _reseal(batch, key, lost), most=1_000_000)
    with writing():
        retired = RawKey.objects.filter(pk__lt=key.pk)
        list(retired.select_for_update())  # Waits for a writer that still holds one.
        _reseal(older, key, lost)
        retired.delete()
        for tenant in Tenant.objects.filter(raw_channel=True):
            record("tenant.raw_key_rotated", tenant, actor=Actor.desk("rotate-raw-key"))
    return len(lost)


def _reseal(records: QuerySet[RawRecord], key: RawKey, lost: list[UUID]) -> None:
    for row in list(records.select_related("key")):
        text = _opened(row)
        if text is None:
            lost.append(row.pk)
        sealed = row.sealed if text is None else seal(text, purpose=key.salt)
        RawRecord.unscoped.filter(pk=row.pk).update(key=key, sealed=sealed)


def _opened(row: RawRecord) -> str | None:
    try:
        return unseal(row.sealed, purpose=row.key.salt)
    except InvalidToken:  # The desk's secret has changed.
        return None


def _new_key() -> RawKey:
    return RawKey.objects.create(salt=secrets.token_hex(32))


def _masked(name: str, text: str) -> str:
    mask = RAW[name].mask
    assert mask
    return mask(text[:RAW_PER_STEP])
