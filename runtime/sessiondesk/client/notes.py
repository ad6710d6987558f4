"""A lease's working notes. The desk builds their key from the token, so they cannot reach another session."""

from sessiondesk.client.operations import D, Remote, operation
from sessiondesk.client.records import Note, Scope
from sessiondesk.client.wire import segment


class Notes(Remote[D]):
    @operation
    async def write(self, text: str, *, scope: Scope = "session") -> str:
        """Keep a note, and return its id."""
        return str((await self._wire.post("/notes", {"text": text, "scope": scope}))["id"])

    @operation
    async def search(self, query: str = "", *, scope: Scope = "session", limit: int | None = None) -> list[Note]:
        return [Note(item) for item in await self._wire.items("/notes", limit, query=query, scope=scope)]

    @operation
    async def delete(self, note_id: str) -> None:
        await self._wire.delete(f"/notes/{segment(note_id)}")
