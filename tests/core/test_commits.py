"""Reads that are asked for together share a commit, and none is answered before it is stored."""

import asyncio

import httpx
import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.db import OperationalError, connections

from dashboard.server import commits
from dashboard.server.calls import Calls
from dashboard.server.hub import Hub
from dashboard.server.workers import Workers
from sessions_app.actions.models import Action
from tests.support.desk import SHOP


@pytest.fixture
def read_together(transactional_db, lease, monkeypatch):
    monkeypatch.setattr("dashboard.server.workers.PATIENCE", 60)
    lease.post("/actions", kind="view_page", url=SHOP)
    monkeypatch.setattr("sessions_app.actions.gate.moves_expiry", lambda holder, now: False)

    async def ask(count):
        workers = Workers(1, "test")
        transport = httpx.ASGITransport(Calls(WSGIHandler(), workers, Hub(workers)))
        headers, body = {"Authorization": f"Bearer {lease.token}"}, {"kind": "view_page", "url": SHOP}
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost", headers=headers) as api:
            replies = await asyncio.gather(*(api.post("/api/v1/actions", json=body) for _ in range(count)))
        await workers.run(connections.close_all)
        return replies

    return lambda count: asyncio.run(ask(count))


def test_every_answered_read_is_stored_in_fewer_commits(read_together, monkeypatch):
    batches, store = [], commits.store
    monkeypatch.setattr(commits, "store", lambda rows: batches.append(store(rows)))
    ids = [reply.json()["id"] for reply in read_together(8)]
    assert Action.unscoped.filter(pk__in=ids, state="allowed").count() == 8
    assert 0 < len(batches) < 8


def test_a_read_that_cannot_be_stored_is_not_allowed(read_together, monkeypatch):
    def disk_full(rows):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(commits, "store", disk_full)
    assert {(reply.status_code, reply.json()["code"]) for reply in read_together(3)} == {(503, "unavailable")}
