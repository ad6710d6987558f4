"""Write, search and delete notes."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from cryptography.fernet import InvalidToken
from django.db.models import Count, Expression, Sum
from django.db.models.functions import Length

from sessions_app.core.errors import Invalid, TooLarge
from sessions_app.core.scoping import not_found
from sessions_app.core.text import fold
from sessions_app.core.transactions import writing
from sessions_app.notes.grants import require_granted, scopes_of
from sessions_app.notes.log import log_call
from sessions_app.notes.models import Note, Scope
from sessions_app.notes.spaces import Space, space_of
from sessions_app.sessions.holders import Holder, locked
from sessions_app.sessions.listing import PAGE
from sessions_app.tenants.agents import agent_paused

MOST_CHARACTERS = 16_000
# The database cannot search what is encrypted, so a search opens its whole space. These two bound that work.
MOST_NOTES = 1_000
MOST_BYTES = 1_000_000


class Hit(NamedTuple):
    id: UUID
    text: str


@writing()
def write_note(holder: Holder, text: str, *, scope: Scope = Scope.SESSION) -> UUID:
    # Under the lock, a note cannot slip in just after its session's notes were removed.
    space = _open(locked(holder), scope)
    sealed = space.cipher.encrypt(_checked(text).encode())
    _require_room(space, len(sealed))
    note = Note.unscoped.create(
        tenant_id=holder.tenant_id,
        owner_id=holder.owner_id,
        session_id=holder.session_id if scope == Scope.SESSION else None,
        namespace=space.namespace,
        sealed=sealed,
    )
    log_call(holder, "write", space, [note.pk])
    return note.pk


def search_notes(
    holder: Holder, query: str = "", *, scope: Scope = Scope.SESSION, after: UUID | None = None
) -> tuple[list[Hit], UUID | None]:
    """A page of the notes that contain every word of the query, newest first, and where the next page starts.

    Words are matched anywhere in the text, so languages written without spaces need no tokeniser.
    """
    space, words = _open(holder, scope), set(fold(query).split())
    found = list(islice((hit for hit in _newest_first(space, after) if _contains(hit.text, words)), PAGE + 1))
    page = found[:PAGE]
    log_call(holder, "read", space, [hit.id for hit in page])
    return page, page[-1].id if found[PAGE:] else None


@writing()
def delete_note(holder: Holder, note_id: UUID) -> None:
    """A holder can delete whatever it can read."""
    for scope in scopes_of(holder.agent_id):
        space = _open(holder, scope)
        deleted, _ = space.notes.filter(pk=note_id).delete()
        if deleted:
            log_call(holder, "delete", space, [note_id])
            return
    raise not_found()


def forget_session_notes(session_ids: Expression) -> None:
    Note.unscoped.filter(session__in=session_ids).delete()


def _open(holder: Holder, scope: Scope) -> Space:
    if holder.paused:
        raise agent_paused()
    require_granted(holder.agent_id, scope)
    return space_of(holder, scope)


def _checked(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise TooLarge(f"A note can have at most {MOST_CHARACTERS} characters. Split it.", field="text")
    if not text.strip() or "\x00" in text:
        raise Invalid("A note needs some text, with no NUL character.", field="text")
    return text


def _require_room(space: Space, size: int) -> None:
    used = space.notes.aggregate(notes=Count("pk"), size=Sum(Length("sealed"), default=0))
    if used["notes"] >= MOST_NOTES or used["size"] + size > MOST_BYTES:
        message = f"This scope is full: it holds {MOST_NOTES} notes or {MOST_BYTES} bytes. Delete some notes first."
        raise TooLarge(message, field="text")


def _newest_first(space: Space, after: UUID | None) -> Iterator[Hit]:
    notes = space.notes.filter(pk__lt=after) if after else space.notes
    for note_id, sealed in notes.order_by("-pk").values_list("pk", "sealed"):
        with suppress(InvalidToken):  # Sealed under a secret that the desk no longer has.
            yield Hit(note_id, space.cipher.decrypt(bytes(sealed)).decode())


def _contains(text: str, words: set[str]) -> bool:
    return not words or all(map(fold(text).__contains__, words))
