from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from sessions_app.core.actors import Actor
from sessions_app.core.scoping import NOTHING, TenantRow
from sessions_app.core.sealing import unseal
from sessions_app.notifications.events import Event
from sessions_app.tenants.models import User


class Webhook(TenantRow):
    class State(models.TextChoices):
        ACTIVE = "active", _("Active")
        PAUSED = "paused", _("Paused")
        REMOVED = "removed", _("Removed")  # The row stays, for the delivery log.

    origin = models.CharField(max_length=280)
    sealed_url = models.TextField()  # A receiver's path is often its password.
    sealed_secret = models.TextField()
    events = models.JSONField(default=list)
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["tenant", "state"], name="webhook_by_tenant")]

    @classmethod
    def of_person(cls, actor: Actor) -> Q:
        return NOTHING

    @property
    def url(self) -> str:
        return unseal(self.sealed_url, purpose="webhook")

    @property
    def event_labels(self) -> list[str]:
        return [str(Event(event).label) for event in self.events]

    @property
    def secret(self) -> str:
        return unseal(self.sealed_secret, purpose="webhook")


class MailChoice(TenantRow):
    """What a person does not want mail about. Without a row they get it all."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    muted = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "owner"], name="one_mail_choice")]


class Delivery(TenantRow):
    """One message to one destination: a webhook, or else its owner's mailbox."""

    class State(models.TextChoices):
        PENDING = "pending", _("Waiting")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Failed")
        SKIPPED = "skipped", _("Not sent")

    webhook = models.ForeignKey(Webhook, models.CASCADE, null=True, related_name="+", db_index=False)
    owner = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", db_index=False)
    event = models.CharField(max_length=30, choices=Event)
    subject_id = models.UUIDField(null=True)
    facts = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    created_at = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    due_at = models.DateTimeField(null=True, default=timezone.now)  # Set only while it is pending.
    attempts = models.PositiveSmallIntegerField(default=0)
    tried_at = models.DateTimeField(null=True)
    result = models.CharField(max_length=200, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "id"], name="delivery_by_tenant"),
            models.Index(fields=["webhook", "id"], name="delivery_by_webhook"),
            models.Index(fields=["owner", "tried_at"], name="mail_by_owner", condition=Q(owner__isnull=False)),
            models.Index(fields=["due_at"], name="due_delivery", condition=Q(due_at__isnull=False)),
        ]
