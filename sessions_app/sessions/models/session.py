from datetime import datetime
from uuid import UUID

from django.db import models
from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from sessions_app.core.actors import Actor
from sessions_app.core.keys import new_context
from sessions_app.core.scoping import TenantRow
from sessions_app.sessions.models.host import Host
from sessions_app.sessions.models.site import Site
from sessions_app.sessions.models.task import Task
from sessions_app.tenants.models import Agent, Identity, User

OPEN = Q(ended_at=None)
HOSTED = Q(host__isnull=False)


class Mode(models.TextChoices):
    ISOLATED = "isolated", _("Isolated")
    SHARED = "shared", _("Shared")


class EndReason(models.TextChoices):
    TASK_FINISHED = "task_finished", _("Its task finished")
    TASK_STOPPED = "task_stopped", _("Its task was stopped")
    TASK_ABANDONED = "task_abandoned", _("Its agent never came back")
    RELEASED = "released", _("The agent ended it")
    REVOKED = "revoked", _("A person ended it")
    IDLE = "idle", _("It was idle for too long")
    LIFETIME = "lifetime", _("It reached its time limit")
    MANUAL_FLOW = "manual_flow", _("Its person went to the site to make a change")
    AGENT_REVOKED = "agent_revoked", _("The agent's access was withdrawn")
    MEMBER_REMOVED = "member_removed", _("Its person was removed")
    ACCOUNT_DISABLED = "account_disabled", _("Its person's account was disabled")
    HOST_LOST = "host_lost", _("Its browser was lost")
    RESTORED = "restored", _("The desk was restored from a backup")


class Verdict(models.TextChoices):
    PENDING = "pending", _("Not confirmed yet")
    VERIFIED_GONE = "verified_gone", _("Verified signed out")
    STILL_VALID = "still_valid", _("Still signed in")
    INCONCLUSIVE = "inconclusive", _("Check proved nothing")
    UNVERIFIABLE = "unverifiable", _("Could not be checked")


class Session(TenantRow):
    """One login: an identity on a site, with a cookie jar of its own."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    identity = models.ForeignKey(Identity, models.CASCADE, related_name="+", db_index=False)
    site = models.ForeignKey(Site, models.CASCADE, related_name="+", db_index=False)
    # The agent and the task that opened it. Leases say who holds it now.
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+", db_index=False)
    task = models.ForeignKey(Task, models.CASCADE, related_name="+")
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.ISOLATED)
    host = models.ForeignKey(Host, models.PROTECT, null=True, related_name="+", db_index=False)
    websockets = models.BooleanField(default=False)  # Allowed by its person.
    dropped_writes = models.PositiveIntegerField(default=0)
    closed_sockets = models.PositiveIntegerField(default=0)

    site_tenant = models.CharField(max_length=100, blank=True)
    site_tenant_read = models.BooleanField(default=False)  # From the site's own server, and not only claimed.
    previous_site_tenant = models.CharField(max_length=100, blank=True)
    context = models.CharField(max_length=16, default=new_context)

    created_at = models.DateTimeField(default=timezone.now)
    ends_by = models.DateTimeField()
    expires_at = models.DateTimeField()  # The earlier of `ends_by` and the idle limit; activity moves it.

    ended_at = models.DateTimeField(null=True)
    end_reason = models.CharField(max_length=20, choices=EndReason, blank=True)
    ended_by = models.CharField(max_length=254, blank=True)

    verdict = models.CharField(max_length=15, choices=Verdict, blank=True)
    verdict_detail = models.CharField(max_length=300, blank=True)
    proved_at = models.DateTimeField(null=True)  # When the holder last answered.
    checks = models.PositiveSmallIntegerField(default=0)  # How many times proof was asked for.
    next_check_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "id"], name="session_by_tenant"),
            models.Index(fields=["tenant", "owner", "id"], name="session_by_owner"),
            models.Index(fields=["tenant", "site", "id"], name="session_by_site"),
            models.Index(fields=["tenant", "verdict", "id"], name="session_by_verdict"),
            # Not (tenant, expires_at): SQLite would prefer that to a person's own index, and read everyone's rows.
            models.Index(
                fields=["tenant", "id", "expires_at", "ended_at"], name="open_session_by_tenant", condition=OPEN
            ),
            models.Index(fields=["tenant", "site", "id"], name="open_session_by_site", condition=OPEN),
            models.Index(fields=["tenant", "owner", "id"], name="open_session_by_owner", condition=OPEN),
            models.Index(fields=["expires_at"], name="open_session_by_expiry", condition=OPEN),
            models.Index(fields=["next_check_at"], name="session_to_check", condition=Q(next_check_at__isnull=False)),
            models.Index(fields=["host", "ended_at"], name="session_by_host", condition=HOSTED),
            models.Index(fields=["host", "next_check_at"], name="check_by_host", condition=HOSTED),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["identity", "site"], name="one_shared_login", condition=OPEN & Q(mode="shared")
            )
        ]

    @staticmethod
    def live(now: datetime, through: str = "") -> Q:
        """The liveness rule. It reads the clock, so a stopped scheduler extends nothing."""
        return Q(**{f"{through}ended_at": None, f"{through}expires_at__gt": now})

    @staticmethod
    def on_site(actor: Actor, origin: str) -> Q:
        """By the site's id and not by a join, so that the database can go down that site's index."""
        return Q(site=Subquery(Site.unscoped.filter(tenant_id=actor.in_tenant, origin=origin).values("pk")[:1]))

    @staticmethod
    def held_by(agent_id: UUID | None) -> Q:
        return Q(Exists(Lease.unscoped.filter(Q(agent_id=agent_id), session=OuterRef("pk"), admitted=True)))

    @classmethod
    def of_agent(cls, actor: Actor) -> Q:
        # A service agent has no one person; for any other, naming the person lets the database use its index.
        return cls.held_by(actor.agent_id) & (cls.of_person(actor) if actor.user_id else Q())

    @property
    def hosted(self) -> bool:
        return self.host_id is not None

    @property
    def expiry_reason(self) -> EndReason:
        return EndReason.IDLE if self.expires_at < self.ends_by else EndReason.LIFETIME


class Lease(TenantRow):
    """One task's use of one session."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="leases")
    task = models.ForeignKey(Task, models.CASCADE, related_name="leases")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+", db_index=False)
    token_digest = models.CharField(max_length=64, unique=True)
    cdp_digest = models.CharField(max_length=64, blank=True)
    may = models.JSONField(default=list)
    meant_site_tenant = models.CharField(max_length=100, blank=True)  # The site tenant that the task named.
    admitted = models.BooleanField(default=True)  # False until the person lets another agent join a shared login.
    created_at = models.DateTimeField(default=timezone.now)
    # Set only when the task lets go. Ending the session ends its leases without touching them.
    dropped_at = models.DateTimeField(null=True)

    @staticmethod
    def live(now: datetime, through: str = "") -> Q:
        return Q(**{f"{through}dropped_at": None}) & Session.live(now, f"{through}session__")

    @classmethod
    def of_person(cls, actor: Actor) -> Q:
        return Q(session__owner_id=actor.user_id)

    @classmethod
    def of_agent(cls, actor: Actor) -> Q:
        return Q(agent_id=actor.agent_id)
