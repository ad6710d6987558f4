from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from sessions_app.core.actors import Actor, Role
from sessions_app.core.scoping import TenantRow
from sessions_app.tenants.models import Agent, User


class Task(TenantRow):
    """One instruction from a person."""

    class State(models.TextChoices):
        RUNNING = "running", _("Running")
        SUCCEEDED = "succeeded", _("Succeeded")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")
        STOPPED = "stopped", _("Stopped")
        ABANDONED = "abandoned", _("Abandoned")

    owner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+")
    title = models.CharField(max_length=200)
    instruction_fingerprint = models.CharField(max_length=64, blank=True)
    trace_id = models.CharField(max_length=32)
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    seen_at = models.DateTimeField(default=timezone.now)
    # Part of every lease's context, so that an agent back from an interruption has to look before it writes.
    returns = models.PositiveIntegerField(default=0)
    # After a long interruption, only a person who has signed in since this time can approve.
    sign_in_after = models.DateTimeField(null=True)

    # Admins see sessions and the audit trail, but not what a task did.
    overseers = (Role.AUDITOR,)

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "id"], name="task_by_tenant"),
            models.Index(fields=["tenant", "owner", "id"], name="task_by_owner"),
            models.Index(fields=["seen_at"], name="running_task", condition=Q(state="running")),
        ]

    @classmethod
    def of_agent(cls, actor: Actor) -> Q:
        return Q(agent_id=actor.agent_id)
