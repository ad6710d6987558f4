from django.db import models


class JobRun(models.Model):
    """When a job last ran to its end."""

    name = models.CharField(max_length=60, primary_key=True)
    finished_at = models.DateTimeField()
