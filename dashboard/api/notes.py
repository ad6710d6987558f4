from typing import Annotated
from uuid import UUID

from django.http import HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, BeforeValidator, Field
from typing_extensions import TypedDict

from dashboard.api.auth import LeaseCall, lease_token
from dashboard.api.fields import AnyCase, Sentence
from dashboard.api.idempotency import idempotent
from dashboard.api.replies import Page, Reply
from sessions_app.notes import store
from sessions_app.notes.models import Scope

router = Router(tags=["Notes"], auth=lease_token)

GivenScope = Annotated[Scope, BeforeValidator(lambda given: given or Scope.SESSION), AnyCase]


class NoteIn(BaseModel):
    text: str = Field(description=f"Up to {store.MOST_CHARACTERS} characters.")
    scope: GivenScope = Scope.SESSION


class Search(BaseModel):
    query: Sentence = Field("", description="Words that a note must all contain. Without any, every note matches.")
    scope: GivenScope = Scope.SESSION
    after: UUID | None = Field(None, description="The `next` of the page before.")


class Written(TypedDict):
    id: UUID


class NoteOut(Written):
    text: str


@router.post("/notes", response={201: Written})
@idempotent
def write_note(request: LeaseCall, body: NoteIn) -> Reply:
    """Keep a note under the token's tenant, agent and session. A wider scope needs an admin's grant."""
    return Reply({"id": store.write_note(request.auth, body.text, scope=body.scope)}, status=201)


@router.get("/notes", response=Page[NoteOut])
def search_notes(request: LeaseCall, search: Query[Search]) -> Reply:
    """Newest first, 50 to a page. A scope sees only what was written at that scope."""
    hits, following = store.search_notes(request.auth, search.query, scope=search.scope, after=search.after)
    return Reply({"items": [hit._asdict() for hit in hits], "next": following})


@router.delete("/notes/{uuid:note_id}", response={204: None})
def delete_note(request: LeaseCall, note_id: UUID) -> HttpResponse:
    """Delete a note of any scope that the token can read."""
    store.delete_note(request.auth, note_id)
    return HttpResponse(status=204)
