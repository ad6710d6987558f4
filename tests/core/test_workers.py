"""The threads behind the event loop."""

import asyncio
import threading

import pytest

from dashboard.server import workers
from dashboard.server.workers import Workers


def run(scenario, most=4):
    return asyncio.run(asyncio.wait_for(scenario(Workers(most, "test")), 60))


def test_quick_calls_share_one_thread_and_each_gets_its_own_result(monkeypatch):
    monkeypatch.setattr(workers, "PATIENCE", 60)

    async def scenario(pool):
        return await asyncio.gather(*(pool.run(lambda n=n: (n, threading.get_ident())) for n in range(100)))

    numbers, threads = zip(*run(scenario), strict=True)
    assert (numbers, len(set(threads))) == (tuple(range(100)), 1)


def test_a_stuck_call_holds_up_neither_those_before_it_nor_those_after():
    release = threading.Event()

    async def scenario(pool):
        before, stuck, after = pool.run(lambda: "before"), pool.run(release.wait), pool.run(lambda: "after")
        others = await before, await after, await pool.run(lambda: "later"), stuck.done()
        release.set()
        return *others, await stuck

    assert run(scenario) == ("before", "after", "later", False, True)


def test_calls_wait_when_every_thread_is_stuck_and_then_run():
    together = threading.Barrier(2, timeout=60)

    async def scenario(pool):
        return await asyncio.gather(*(pool.run(together.wait) for _ in range(6)))

    assert sorted(run(scenario, most=2)) == [0, 0, 0, 1, 1, 1]


def test_an_error_or_a_caller_that_left_spoils_no_other_call():
    async def scenario(pool):
        failing, abandoned, fine = pool.run([].pop), pool.run(int), pool.run(lambda: "fine")
        abandoned.cancel()
        with pytest.raises(IndexError):
            await failing
        return await fine

    assert run(scenario) == "fine"
