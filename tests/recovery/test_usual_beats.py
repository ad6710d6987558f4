"""A server writes the usual heartbeats down together, and that never hides a silence."""

import threading

import pytest
from django.db import connection, connections

from sessions_app.core.transactions import writing
from sessions_app.recovery.heartbeat import is_interrupted, usual_beats
from sessions_app.sessions.models import Task
from tests.support.desk import ok


@pytest.fixture(autouse=True)
def gathering():
    with usual_beats.gathering():
        yield


def task_of(lease):
    return Task.unscoped.get(pk=lease.task)


def test_many_beats_take_one_write(owner, clock, django_assert_max_num_queries):
    leases, silent = [owner.agent.lease() for _ in range(5)], owner.agent.lease()
    clock.advance(seconds=80)
    for lease in leases:
        with django_assert_max_num_queries(1):
            ok(lease.get("/whoami"))
    with django_assert_max_num_queries(3):  # With the two that frame a transaction.
        usual_beats.write()
    clock.advance(seconds=80)
    assert [is_interrupted(task_of(lease)) for lease in (*leases, silent)] == [False] * 5 + [True]


def test_a_beat_close_to_the_limit_is_written_at_once(lease, clock):
    clock.advance(seconds=119)
    ok(lease.get("/whoami"))
    clock.advance(seconds=5)
    assert not is_interrupted(task_of(lease))


def test_a_late_write_hides_no_interruption(lease, clock):
    clock.advance(seconds=20)
    context = ok(lease.get("/whoami"))["context"]
    clock.advance(minutes=10)
    usual_beats.write()
    assert ok(lease.get("/whoami"))["context"] != context


@pytest.mark.django_db(transaction=True)
def test_the_write_passes_over_a_task_that_another_transaction_holds(owner, clock):
    held, free = owner.agent.lease(), owner.agent.lease()
    clock.advance(seconds=80)
    for lease in (held, free):
        ok(lease.get("/whoami"))
    writer = threading.Thread(target=lambda: (usual_beats.write(), connections.close_all()))
    with writing():
        Task.unscoped.select_for_update().get(pk=held.task)
        writer.start()
        if connection.vendor == "postgresql":  # SQLite has one writer, so there it can only come next.
            writer.join(30)
            assert not writer.is_alive()
    writer.join()
    clock.advance(seconds=80)
    assert not is_interrupted(task_of(free))
