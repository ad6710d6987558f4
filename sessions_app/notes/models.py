from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from sessions_app.core.actors import Actor
from sessions_app.core.scoping import TenantRow
from sessions_app.sessions.models import Session
from sessions_app.tenants.models import Agent, User


class Scope(models.TextChoices):
    """Narrowest first."""

    SESSION = "session", _("One session")
    AGENT = "agent", _("Across its own sessions")
    TENANT = "tenant", _("Across agents")


WIDE_WRITE = Q(op="write") & ~Q(scope=Scope.SESSION)


class Note(TenantRow):
    """Something an agent wrote down. No page shows it, and no role oversees it."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    namespace = models.CharField(max_length=150)
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="+")  # Null at a wider scope.
    sealed = models.BinaryField()
    at = models.DateTimeField(default=timezone.now)

    overseers = ()

    class Meta:
        indexes = [
            models.Index(fields=["namespace", "id"], name="note_by_namespace"),
            models.Index(fields=["tenant", "at"], name="wide_note_by_age", condition=Q(session=None)),
        ]


class NoteGrant(TenantRow):
    """The widest scope that an admin lets an agent use. Without one, it has the session scope alone."""

    agent = models.OneToOneField(Agent, models.CASCADE, related_name="note_grant")
    scope = models.CharField(max_length=10, choices=Scope)

    @classmethod
    def of_person(cls, actor: Actor) -> Q:
        return Q(agent__owner_id=actor.user_id)


class NoteCall(TenantRow):
    """One line of the request log. It holds no text and no query, and outlives the notes that it names."""

    at = models.DateTimeField(default=timezone.now)
    owner_id = models.UUIDField()
    identity_id = models.UUIDField()
    agent_id = models.UUIDField()
    session_id = models.UUIDField()
    op = models.CharField(max_length=10)
    scope = models.CharField(max_length=10, choices=Scope)
    namespace = models.CharField(max_length=150)
    msg_ids = models.JSONField(default=list)

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "id"], name="note_call_by_tenant"),
            models.Index(fields=["tenant", "at"], name="note_call_by_age"),
        ]
