from datetime import datetime
from uuid import UUID

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from sessions_app.actions.kinds import Kind
from sessions_app.core.actors import Actor, Role
from sessions_app.core.scoping import TenantRow
from sessions_app.sessions.models import Lease, Session, Task
from sessions_app.tenants.models import Agent, Identity, User


class State(models.TextChoices):
    ALLOWED = "allowed", _("Allowed")
    DENIED = "denied", _("Denied")
    AWAITING_APPROVAL = "awaiting_approval", _("Waiting for approval")
    APPROVED = "approved", _("Approved")
    REJECTED = "rejected", _("Rejected")
    EXPIRED = "expired", _("Expired")
    CANCELLED = "cancelled", _("Cancelled")
    RUNNING = "running", _("Running")
    SUCCEEDED = "succeeded", _("Done")
    FAILED = "failed", _("Failed")
    UNKNOWN = "unknown", _("Result not known")
    NEEDS_CHECKING = "needs_checking", _("Needs checking")


NOT_STARTED = (State.AWAITING_APPROVAL, State.APPROVED)
UNRESOLVED = (State.RUNNING, State.UNKNOWN, State.NEEDS_CHECKING)


class Request(models.TextChoices):
    """What an agent asks of its person, and not of a site. These wait among the approvals, as actions of that kind."""

    JOIN_SESSION = "join_session", _("Join a shared login")
    PERSON_SIGN_IN = "person_sign_in", _("Sign in for the agent")


ACTS = dict([*Kind.choices, *Request.choices])


class Flow(models.TextChoices):
    """How far the person has got with doing a denied action by hand."""

    OPEN = "open", _("Waiting for you")
    STARTED = "started", pgettext_lazy("state", "Started")
    DONE = "done", _("Done")
    DISMISSED = "dismissed", _("Dismissed")


class Action(TenantRow):
    """Something an agent asked to do."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="actions", db_index=False)
    # Copied from the task and its session. Checking each again would cost the gate a tenth of its time.
    owner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False, db_constraint=False)
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+", db_index=False, db_constraint=False)
    identity = models.ForeignKey(Identity, models.CASCADE, related_name="+", db_index=False, db_constraint=False)
    # No constraints: without an index, each deleted session or lease would scan this table. Actions go first.
    session = models.ForeignKey(Session, models.DO_NOTHING, related_name="actions", db_index=False, db_constraint=False)
    lease = models.ForeignKey(Lease, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)

    kind = models.CharField(max_length=20)
    tier = models.CharField(max_length=10)
    reason = models.TextField()
    state = models.CharField(max_length=20, choices=State)
    deadline = models.DateTimeField(null=True)  # When the state lapses by itself; see states.py.

    method = models.CharField(max_length=10, blank=True)
    url = models.TextField()  # Redacted.
    fields = models.JSONField(null=True)  # Names only.
    window = models.CharField(max_length=100, blank=True)
    object = models.CharField(max_length=200, blank=True)
    object_key = models.CharField(max_length=64, blank=True)
    amount = models.CharField(max_length=100, blank=True)
    reversible = models.BooleanField(null=True)
    site_tenant = models.CharField(max_length=100, blank=True)
    identity_provider = models.CharField(max_length=280, blank=True)
    details_digest = models.CharField(max_length=64, blank=True)
    intercepted = models.BooleanField(default=False)  # It stands for one request that a browser host has held.

    created_at = models.DateTimeField(default=timezone.now)
    looked_at = models.DateTimeField(null=True)  # When the agent last knew the object to be as it is.
    decided_at = models.DateTimeField(null=True)
    grant = models.ForeignKey(
        "Grant", models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    note = models.CharField(max_length=500, blank=True)  # For the agent, from the person or the desk.
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    flow = models.CharField(max_length=10, choices=Flow, blank=True)
    left_behind = models.BooleanField(default=False)  # It was waiting when its task resumed; see left_behind.py.

    overseers = (Role.AUDITOR,)

    current: str  # The state by the clock; see states.with_current().

    class Meta:
        # Most actions are reads. They have no deadline, object or decision to make, and enter only the first index.
        indexes = [
            models.Index(fields=["task", "created_at"], name="action_by_task"),
            models.Index(fields=["task"], name="write_by_task", condition=Q(tier="serial")),
            models.Index(fields=["deadline"], name="action_by_deadline", condition=Q(deadline__isnull=False)),
            models.Index(fields=["session"], name="open_action", condition=Q(deadline__isnull=False)),
            models.Index(
                fields=["identity", "object_key", "state"], name="write_by_object", condition=Q(tier="serial")
            ),
            models.Index(fields=["tenant", "owner", "state", "id"], name="write_by_owner", condition=Q(tier="serial")),
            models.Index(fields=["tenant", "owner", "flow", "id"], name="denial_by_owner", condition=Q(tier="denied")),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["identity", "object_key"], name="one_write_per_object", condition=Q(state__in=UNRESOLVED)
            )
        ]

    @staticmethod
    def waiting(now: datetime, state: State = State.AWAITING_APPROVAL) -> Q:
        """In that state by the clock, whether or not a job has yet expired the action or ended its session."""
        return Q(tier="serial", state=state, deadline__gt=now) & Lease.live(now, "lease__")

    @staticmethod
    def in_manual_flow() -> Q:
        return Q(tier="denied", flow__in=(Flow.OPEN, Flow.STARTED))

    @classmethod
    def of_agent(cls, actor: Actor) -> Q:
        return Q(agent_id=actor.agent_id)

    @property
    def act(self) -> str:
        return str(ACTS[self.kind])

    @property
    def current_label(self) -> str:
        return str(State(self.current).label)

    @property
    def queue_id(self) -> UUID | None:
        """What is announced when the queue for this action's object moves."""
        return UUID(self.object_key[:32]) if self.object_key else None


class Grant(TenantRow):
    """An approval that reaches past one action: a kind on one path up to a count, or five minutes of sign-in."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    lease = models.ForeignKey(Lease, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20)
    url = models.TextField(blank=True)
    identity_provider = models.CharField(max_length=280, blank=True)
    remaining = models.PositiveIntegerField()
    expires_at = models.DateTimeField()

    overseers = (Role.AUDITOR,)

    @property
    def act(self) -> str:
        return str(ACTS[self.kind])
