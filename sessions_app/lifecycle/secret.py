"""Carrying on under a new secret, without what only the old one could open."""

from sessions_app.core.actors import Actor
from sessions_app.core.errors import Conflict
from sessions_app.core.transactions import writing
from sessions_app.evidence.models import RawRecord
from sessions_app.notes.models import Note
from sessions_app.recovery.models import Checkpoint
from sessions_app.tenants.logins.models import WebLogin
from sessions_app.tenants.models import Membership
from sessions_app.tenants.second_factor import has_second_factor, remove_second_factor
from sessions_app.tenants.secret import SecretMark, secret_has_changed, secret_mark


@writing()
def accept_secret() -> None:
    if not secret_has_changed():
        raise Conflict("This is the secret that the desk has already. Nothing was changed.")
    for member in Membership.unscoped.filter(has_second_factor("owner_id")):
        remove_second_factor(actor=Actor.desk("Operator", tenant_id=member.tenant_id), membership_id=member.pk)
    for sealed in (WebLogin.unscoped, Note.unscoped, RawRecord.unscoped, Checkpoint.objects):
        sealed.all().delete()
    SecretMark.objects.update(mark=secret_mark())
