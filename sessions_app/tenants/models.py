from datetime import timedelta
from typing import ClassVar, Self
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.validators import BaseValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from sessions_app.core.actors import Actor, Role
from sessions_app.core.ids import new_id
from sessions_app.core.scoping import TenantRow


class User(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    email = models.EmailField(_("e-mail address"), unique=True)  # Always in lower case.
    is_active = models.BooleanField(default=True)
    language = models.CharField(max_length=10, blank=True)  # Their choice. Blank follows the browser.
    browser_language = models.CharField(max_length=10, blank=True)  # At the last sign-in. Mail has no browser to ask.

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"


def _up_to(most: int) -> list[BaseValidator]:
    return [MinValueValidator(1), MaxValueValidator(most)]


class Tenant(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    slug = models.SlugField(max_length=40, unique=True)
    name = models.CharField(_("name"), max_length=100)
    idle_minutes = models.PositiveIntegerField(
        _("End an idle session after (minutes)"), default=30, validators=_up_to(10_080)
    )
    lifetime_minutes = models.PositiveIntegerField(
        _("End every session after (minutes)"), default=480, validators=_up_to(43_200)
    )
    approval_minutes = models.PositiveIntegerField(
        _("Time to decide on an approval, and then to use it (minutes)"), default=10, validators=_up_to(1_440)
    )
    waiting_limit = models.PositiveIntegerField(
        _("Approvals that one task may have waiting"), default=20, validators=_up_to(1_000)
    )
    retention_days = models.PositiveIntegerField(_("Keep evidence for (days)"), default=90, validators=_up_to(3_650))
    # At least a year, so that an admin cannot erase the record of their own recent acts.
    history_days = models.PositiveIntegerField(
        _("Keep history and the audit trail for (days)"),
        default=730,
        validators=[MinValueValidator(365), MaxValueValidator(36_500)],
    )
    raw_channel = models.BooleanField(_("Turn on the raw channel"), default=False)
    raw_days = models.PositiveIntegerField(_("Keep raw data for (days)"), default=7, validators=_up_to(30))
    requires_second_factor = models.BooleanField(default=False)

    @property
    def tenant_id(self) -> UUID:
        return self.id

    @property
    def approval_time(self) -> timedelta:
        return timedelta(minutes=self.approval_minutes)


class Membership(TenantRow):
    owner = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "owner"], name="one_membership")]


class Identity(TenantRow):
    """One of a person's hats: work, personal, acting for a relative."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    name = models.CharField(max_length=60)
    key = models.TextField()  # The folded name.
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "owner", "key"], name="one_identity_per_name")]


class Agent(TenantRow):
    """A program with a key."""

    class Kind(models.TextChoices):
        PERSONAL = "personal", _("Agent")
        SERVICE = "service", _("Service agent")
        MANAGEMENT = "management", _("Management key")

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=60)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PERSONAL)
    key_digest = models.CharField(max_length=64, unique=True)
    accepted_by = models.ManyToManyField(User, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    paused_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "kind"], name="agent_by_kind"),
            models.Index(fields=["tenant", "id"], name="agent_by_tenant"),
        ]

    @classmethod
    def of_agent(cls, actor: Actor) -> Q:
        return Q(pk=actor.agent_id)


class Link(models.Model):
    """A one-time link. There is no mail by default, so whoever makes one copies it and passes it on."""

    class Purpose(models.TextChoices):
        SETUP = "setup"
        INVITATION = "invitation"
        RESET = "reset"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    purpose = models.CharField(max_length=10, choices=Purpose)
    token_digest = models.CharField(max_length=64, unique=True)
    tenant = models.ForeignKey(Tenant, models.CASCADE, null=True, related_name="+")
    email = models.EmailField(blank=True)
    role = models.CharField(max_length=10, choices=Role, blank=True)
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    unscoped: ClassVar[models.Manager["Link"]] = models.Manager()
