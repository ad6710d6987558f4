from django.db import models

from sessions_app.sessions.models import Task


class Checkpoint(models.Model):
    """Where a running task has got to, in its agent's own words. It is reached only through its task."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="+")
    sealed = models.TextField()
    saved_at = models.DateTimeField()
