from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from sessions_app.core.scoping import TenantRow
from sessions_app.sessions.models.session import Session
from sessions_app.tenants.models import User


class Alert(TenantRow):
    """Something about a session that its person should know. It stays until acknowledged or disproved."""

    class Kind(models.TextChoices):
        UNCONFIRMED = "unconfirmed", _("Nobody has confirmed that this login is gone")
        STILL_VALID = "still_valid", _("The site still accepts this login")
        INCONCLUSIVE = "inconclusive", _("The checks could not show that this login is gone")
        LOST = "lost", _("The browser was lost before it could sign out")
        LATE_USE = "late_use", _("An agent tried to use this login after it ended")
        FOREIGN_WINDOW = "foreign_window", _("A task reached for another task's window")

    owner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    session = models.ForeignKey(Session, models.CASCADE, related_name="alerts", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind)
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["session", "kind"], name="one_alert_per_kind")]
        indexes = [models.Index(fields=["tenant", "owner", "id"], name="open_alert", condition=Q(closed_at=None))]
