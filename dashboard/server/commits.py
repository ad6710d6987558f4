"""Requests that finish together share one commit, and so one wait for the disk."""

import asyncio
from functools import partial

from django.db import close_old_connections

from dashboard.server.workers import Workers
from sessions_app.core.held_rows import HeldRows, store


class GroupCommit:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._rows: HeldRows = []
        self._next: asyncio.Task[None] | None = None

    async def save(self, rows: HeldRows) -> None:
        self._rows += rows
        self._next = self._next or asyncio.create_task(self._commit())
        await asyncio.shield(self._next)

    async def _commit(self) -> None:
        rows, self._rows, self._next = self._rows, [], None
        await self._workers.run(partial(_store, rows))


def _store(rows: HeldRows) -> None:
    try:
        store(rows)
    finally:
        close_old_connections()  # As after a request, so that a broken connection is not used again.
