from datetime import datetime, timedelta
from typing import ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from sessions_app.core.ids import new_id
from sessions_app.core.keys import new_context
from sessions_app.tenants.models import Agent, Membership


def idle_limit() -> timedelta:
    return timedelta(minutes=settings.LOGIN_IDLE_MINUTES)


class WebLogin(models.Model):
    """One browser's session with the desk. It is also Django's session store; see store.py."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    key_digest = models.CharField(max_length=64, unique=True)
    data = models.BinaryField(default=b"")  # Encrypted under the cookie, which only the browser has.

    # The person and their current tenant. Empty until sign-in is complete; removing the member ends the login.
    membership = models.ForeignKey(Membership, models.CASCADE, null=True, related_name="+")
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="+")  # Makes it read-only.
    context = models.CharField(max_length=16, default=new_context)
    password_mark = models.CharField(max_length=64, blank=True)  # Stops matching when the password changes.

    address = models.CharField(max_length=45, blank=True)
    browser = models.CharField(max_length=60, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    signed_in_at = models.DateTimeField(null=True)  # When the person last proved who they are.
    seen_at = models.DateTimeField(default=timezone.now)
    ends_by = models.DateTimeField()

    unscoped: ClassVar[models.Manager["WebLogin"]] = models.Manager()

    @staticmethod
    def live(now: datetime, active_since: datetime) -> Q:
        return Q(ends_by__gt=now, seen_at__gt=active_since)

    @classmethod
    def live_now(cls) -> Q:
        now = timezone.now()
        return cls.live(now, now - idle_limit())
