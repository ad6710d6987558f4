from django.db import models

from sessions_app.core.ids import new_id


class Host(models.Model):
    """A machine that runs hosted sessions' browsers. Hosts are the operator's, and serve every tenant."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    name = models.CharField(max_length=60, unique=True)
    key_digest = models.CharField(max_length=64, unique=True)
    boot = models.CharField(max_length=32, blank=True)  # Names the one process that may use the key.
    url = models.CharField(max_length=280, blank=True)
    capacity = models.PositiveIntegerField(default=0)
    seen_at = models.DateTimeField(null=True)
