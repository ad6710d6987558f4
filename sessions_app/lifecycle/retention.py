"""Forgetting, in bounded batches. Nothing that still waits for a person or a result is ever removed."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from sessions_app.actions.kinds import Tier
from sessions_app.actions.models import NOT_STARTED, UNRESOLVED, Action
from sessions_app.audit.models import AuditEvent
from sessions_app.core.batches import in_batches
from sessions_app.core.ids import first_id_at
from sessions_app.evidence.models import RawRecord, Step, Window
from sessions_app.recovery.models import Checkpoint
from sessions_app.sessions.models import Alert, Lease, Session, Task
from sessions_app.tenants.models import Link, Tenant

UNSETTLED = Q(tier=Tier.SERIAL, state__in=UNRESOLVED)


def forget_evidence() -> None:
    for tenant in Tenant.objects.all():
        raw = RawRecord.unscoped.filter(tenant=tenant, pk__lt=first_id_at(_ago(tenant.raw_days)))
        in_batches(raw, QuerySet.delete)
        _forget_steps(tenant, first_id_at(_ago(tenant.retention_days)))
    # Actions have no index by tenant, so tenants that keep them equally long share one pass.
    for days in Tenant.objects.values_list("retention_days", flat=True).distinct():
        _forget_actions(Action.unscoped.filter(tenant__retention_days=days), _ago(days))
    over = Checkpoint.objects.filter(task__finished_at__isnull=False)
    in_batches(over.exclude(Exists(Action.unscoped.filter(UNSETTLED, task=OuterRef("task")))), QuerySet.delete)


def forget_history() -> None:
    """Tasks, their sessions and the audit trail outlast the evidence that they explain."""
    for tenant in Tenant.objects.all():
        cutoff = _ago(max(tenant.history_days, tenant.retention_days))
        events = AuditEvent.unscoped.filter(tenant=tenant, pk__lt=first_id_at(cutoff))
        in_batches(events.exclude(Exists(Action.unscoped.filter(pk=OuterRef("subject_id")))), QuerySet.delete)
        in_batches(_spent_tasks(tenant, cutoff), QuerySet.delete)
    in_batches(Link.unscoped.filter(expires_at__lt=_ago(30)), QuerySet.delete)


def _forget_steps(tenant: Tenant, first_kept: UUID) -> None:
    windows = Window.unscoped.filter(tenant=tenant, pk__lt=first_kept)
    in_batches(Step.unscoped.filter(window__in=windows, pk__lt=first_kept), QuerySet.delete)
    empty = windows.exclude(Exists(Step.unscoped.filter(window=OuterRef("pk"))))
    in_batches(empty.exclude(Lease.live(timezone.now(), "lease__")), QuerySet.delete)


def _forget_actions(actions: QuerySet[Action], cutoff: datetime) -> None:
    still_needed = UNSETTLED | Q(state__in=NOT_STARTED) | Action.in_manual_flow() | Q(finished_at__gte=cutoff)
    in_batches(actions.filter(pk__lt=first_id_at(cutoff)).exclude(still_needed), QuerySet.delete)


def _spent_tasks(tenant: Tenant, cutoff: datetime) -> QuerySet[Task]:
    """Deleting a task deletes the sessions that it opened, so no task that used those may have evidence left."""
    opened = Session.unscoped.filter(task=OuterRef("pk"))
    users = Lease.unscoped.filter(session__task=OuterRef("pk"))
    in_use = (
        _has_evidence(OuterRef("pk"))
        | Exists(users.filter(_has_evidence(OuterRef("task"))))
        | Exists(opened.exclude(ended_at__lt=cutoff))
        | Exists(Alert.unscoped.filter(session__task=OuterRef("pk"), closed_at=None))
    )
    return Task.unscoped.filter(tenant=tenant, pk__lt=first_id_at(cutoff), finished_at__lt=cutoff).exclude(in_use)


def _has_evidence(task: OuterRef) -> Q:
    return Q(Exists(Action.unscoped.filter(task=task))) | Q(Exists(Window.unscoped.filter(task=task)))


def _ago(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)
