"""Turns audit events into deliveries, inside the transaction that records them: both are kept, or neither."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from django.dispatch import receiver

from sessions_app.audit.trail import recorded
from sessions_app.core.compiled import compiled
from sessions_app.core.inserts import insert
from sessions_app.notifications.events import FROM_AUDIT, MAILED, Event, event_of, facts_of
from sessions_app.notifications.models import Delivery, MailChoice, Webhook


@receiver(recorded)
def store_deliveries(event: str, subjects: list[Any], detail: dict[str, Any], **signal: object) -> None:
    if event not in FROM_AUDIT:
        return
    alert = {"alert": detail["kind"]} if event == "session.alert" else {}
    for tenant_id in {subject.tenant_id for subject in subjects}:
        webhooks = _active_webhooks(tenant_id=tenant_id)
        if webhooks or (settings.EMAIL_HOST and FROM_AUDIT[event] in MAILED):
            groups = defaultdict(list)
            for subject in subjects:
                if subject.tenant_id == tenant_id:
                    groups[event_of(event, subject, detail)].append(subject)
            for told, group in groups.items():
                _store(told, tenant_id, group, [hook.id for hook in webhooks if told in hook.events], alert)


def _store(event: Event, tenant_id: UUID, subjects: list[Any], webhooks: list[UUID], more: dict[str, str]) -> None:
    mailed = _mailed(event, tenant_id, subjects)
    rows = []
    for facts in facts_of(event, [each.id for each in subjects if webhooks or each.id in mailed]):
        subject_id = facts.pop("id")
        shared = {"tenant_id": tenant_id, "event": event.value, "subject_id": subject_id, "facts": facts | more}
        rows += [shared | {"webhook_id": webhook_id, "owner_id": None} for webhook_id in webhooks]
        if subject_id in mailed:
            rows.append(shared | {"webhook_id": None, "owner_id": mailed[subject_id]})
    insert(Delivery, rows)


def _mailed(event: Event, tenant_id: UUID, subjects: list[Any]) -> dict[UUID, UUID]:
    """The person to write to, for each subject whose person wants to hear of it."""
    if not (settings.EMAIL_HOST and event in MAILED):
        return {}
    choices = MailChoice.unscoped.filter(tenant_id=tenant_id, owner__in={each.owner_id for each in subjects})
    deaf = {owner_id for owner_id, muted in choices.values_list("owner_id", "muted") if event in muted}
    return {each.id: each.owner_id for each in subjects if each.owner_id not in deaf}


@compiled
def _active_webhooks(*, tenant_id: UUID) -> QuerySet[Any, Any]:
    return Webhook.unscoped.filter(tenant__pk=tenant_id, state=Webhook.State.ACTIVE).values("id", "events")
