"""The one place where a lease becomes a key. Reads, writes and deletes all start here, and no request has a say."""

from dataclasses import dataclass
from functools import cached_property

from cryptography.fernet import Fernet
from django.db.models import QuerySet

from sessiondesk.doctor.keys import PARTS, Reach, is_placeholder
from sessions_app.core import sealing
from sessions_app.core.errors import Forbidden
from sessions_app.notes.models import Note, Scope
from sessions_app.sessions.holders import Holder


@dataclass(frozen=True)
class Space:
    """Where one holder's notes of one scope are kept.

    Agents may write secrets down, so notes are encrypted, under a key that belongs to the namespace.
    """

    scope: Scope
    namespace: str

    @property
    def notes(self) -> QuerySet[Note]:
        return Note.unscoped.filter(namespace=self.namespace)

    @cached_property
    def cipher(self) -> Fernet:
        return sealing.cipher("notes", self.namespace)


def space_of(holder: Holder, scope: Scope) -> Space:
    """Every scope includes the identity, so none crosses identities, or the people they belong to."""
    parts = {name: _part(holder, name) for name in (*PARTS, "identity_id")}
    return Space(scope, "/".join(parts[name] for name in (*Reach[scope.name].parts, "identity_id")))


def _part(holder: Holder, name: str) -> str:
    value = str(getattr(holder, name) or "").strip()
    if not value or is_placeholder(value):
        raise Forbidden(f"This lease has no usable {name}, and the desk never fills one in.", field=name)
    return value
