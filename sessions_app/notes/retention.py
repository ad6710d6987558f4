from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from sessions_app.core.batches import in_batches
from sessions_app.notes.models import WIDE_WRITE, Note, NoteCall
from sessions_app.tenants.models import Tenant


def forget_old_notes() -> None:
    """Notes of the wider scopes, and the request log, last as long as the tenant's evidence."""
    for tenant_id, days in Tenant.objects.values_list("pk", "retention_days"):
        kept_for = timedelta(days=days)
        old = {"tenant_id": tenant_id, "at__lt": timezone.now() - kept_for}
        in_batches(Note.unscoped.filter(session=None, **old), QuerySet.delete)
        # A shared note's write must outlast the last read of it, or the doctor could not tell that sharing was meant.
        calls = NoteCall.unscoped.filter(**old).exclude(WIDE_WRITE, at__gte=timezone.now() - 2 * kept_for)
        in_batches(calls, QuerySet.delete)
