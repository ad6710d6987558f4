from datetime import datetime, timedelta, timezone

from django.db import models
from django.db.models import Q
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from sessions_app.core.actors import Actor, Role
from sessions_app.core.scoping import TenantRow
from sessions_app.sessions.models import Lease, Task


class Clock(models.TextChoices):
    AGENT = "agent", _("the agent's clock")
    HOST = "host", _("the browser host's clock")
    DESK = "desk", _("the desk's clock")


class OfTask(TenantRow):
    """A row that is read by whoever may read its task."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="+", db_index=False)

    overseers = Task.overseers

    class Meta:
        abstract = True

    @classmethod
    def of_person(cls, actor: Actor) -> Q:
        return Q(task__owner_id=actor.user_id)

    @classmethod
    def of_agent(cls, actor: Actor) -> Q:
        return Q(task__agent_id=actor.agent_id)


class Window(OfTask):
    """One of a lease's windows. It ties its steps to their session and identity."""

    lease = models.ForeignKey(Lease, models.CASCADE, related_name="+", db_index=False)
    name = models.CharField(max_length=100)
    browser_id = models.CharField(max_length=100, blank=True)  # See windows.py.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lease", "name"], name="one_window_per_name")]
        indexes = [
            models.Index(fields=["task"], name="window_by_task"),
            models.Index(fields=["tenant", "browser_id"], name="window_by_browser_id"),
            models.Index(fields=["tenant", "id"], name="window_by_age"),
        ]


class Step(OfTask):
    """One evidence record. It is written once, and only retention removes it. The allow-list describes each column."""

    window = models.ForeignKey(Window, models.CASCADE, related_name="steps", db_index=False)
    span = models.CharField(max_length=16)
    parent = models.CharField(max_length=16, blank=True)
    kind = models.CharField(max_length=30)
    url = models.TextField(blank=True)
    element = models.CharField(max_length=50, blank=True)
    result = models.CharField(max_length=10, blank=True)
    status = models.SmallIntegerField(null=True)
    screen = models.JSONField(null=True)
    fields = models.JSONField(null=True)
    body_digest = models.CharField(max_length=64, blank=True)
    dropped = models.IntegerField(default=0)
    at = models.DateTimeField()
    utc_offset = models.SmallIntegerField(default=0)  # In minutes: the zone in which `at` was given.
    clock = models.CharField(max_length=5, choices=Clock)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["window", "span"], name="one_step_per_span")]
        indexes = [models.Index(fields=["task", "at"], name="step_by_time")]

    @property
    def local_time(self) -> datetime:
        return self.at.astimezone(timezone(timedelta(minutes=self.utc_offset)))


class RawKey(models.Model):
    """With the desk's secret, this makes a key of the raw channel. Neither opens anything alone."""

    salt = models.CharField(max_length=64)


class RawRecord(OfTask):
    """An instruction, a body or a snapshot, masked and encrypted."""

    span = models.CharField(max_length=16, blank=True)  # Its step's. An instruction has none.
    field = models.CharField(max_length=20)
    key = models.ForeignKey(RawKey, models.PROTECT, related_name="records")
    sealed = models.TextField()
    created_at = models.DateTimeField(default=now)

    overseers = (Role.AUDITOR,)

    class Meta:
        indexes = [
            models.Index(fields=["task", "tenant", "span"], name="raw_by_task"),
            models.Index(fields=["tenant", "id"], name="raw_by_age"),
        ]
