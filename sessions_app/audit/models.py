from django.db import models
from django.utils import timezone

from sessions_app.core.scoping import TenantRow


class AuditEvent(TenantRow):
    """One thing that happened. Its ids are plain values, so that the trail outlives the rows that it speaks of."""

    at = models.DateTimeField(default=timezone.now)
    event = models.CharField(max_length=40)  # "session.ended": the kind of subject, then what happened to it.
    via = models.CharField(max_length=10)
    actor = models.CharField(max_length=254)
    actor_user_id = models.UUIDField(null=True)
    subject_id = models.UUIDField(null=True)
    owner_id = models.UUIDField(null=True)  # The person concerned, who sees this row too.
    detail = models.JSONField(default=dict)

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "id"], name="audit_by_tenant"),
            models.Index(fields=["tenant", "event", "id"], name="audit_by_event"),
            models.Index(fields=["subject_id"], name="audit_by_subject"),
        ]
