from datetime import datetime

from django.db import models
from django.db.models import Q

from sessions_app.core.scoping import TenantRow
from sessions_app.sessions.models.session import Session
from sessions_app.tenants.models import User


class TakeOver(TenantRow):
    """A person's hold on a hosted browser. The row stays until the host has given the browser back to its agents."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    session = models.OneToOneField(Session, models.CASCADE, related_name="+")
    login_id = models.UUIDField()  # The one web login that may drive. No foreign key: its end has to be noticed.
    # Where the person starts: the window that they were watching, or else one of the lease that asked.
    window = models.CharField(max_length=64, blank=True)
    lease_id = models.UUIDField(null=True)
    deadline = models.DateTimeField()  # Input moves it.
    ended = models.BooleanField(default=False)
    done = models.BooleanField(default=False)  # The person says that they have done what was asked.

    overseers = ()

    @staticmethod
    def held(now: datetime) -> Q:
        return Q(ended=False, deadline__gt=now) & Session.live(now, "session__")
