"""Wakes this process's long polls. One reader follows the feed of changes, however many are waiting."""

import asyncio
import logging
import time
from collections import OrderedDict, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import close_old_connections

from dashboard.server.workers import Workers
from sessions_app.core.changes import Feed, announced

logger = logging.getLogger(__name__)

# Only another process's changes wait for the next look, and only without Redis.
BUSY_INTERVAL = 0.1
IDLE_INTERVAL = 0.5
REMEMBERED_SECONDS = 30


class Hub:
    def __init__(self, workers: Workers) -> None:
        self.closed = False
        self._workers = workers  # A thread of its own would take the GIL from theirs at every look.
        self._waiters: defaultdict[str, set[asyncio.Event]] = defaultdict(set)
        self._heard_at: OrderedDict[str, float] = OrderedDict()
        self._nudged = asyncio.Event()
        self._feed = Feed()

    @contextmanager
    def watch(self, ids: frozenset[str], *, since: float) -> Iterator[asyncio.Event]:
        """An event that is set when one of the ids is announced, or has been since that monotonic time."""
        event = asyncio.Event()
        for each in ids:
            self._waiters[each].add(event)
            if self._heard_at.get(each, 0) >= since:  # It changed between the view's reading and now.
                event.set()
        try:
            yield event
        finally:
            for each in ids:
                self._waiters[each].discard(event)
                if not self._waiters[each]:
                    del self._waiters[each]

    async def follow(self) -> None:
        self._loop = asyncio.get_running_loop()
        announced.connect(self.nudge)
        while not self.closed:
            self._nudged.clear()
            try:
                self._wake(await self._workers.run(self._read))
            except Exception as error:  # Whatever it is, every waiter depends on this loop going on.
                logger.warning("Cannot read the feed of changes: %s", error)
                await asyncio.sleep(1)
            with suppress(TimeoutError):
                async with asyncio.timeout(BUSY_INTERVAL if self._waiters else IDLE_INTERVAL):
                    await self._nudged.wait()

    def nudge(self, **signal: object) -> None:
        """Read the feed now. Safe to call from any thread."""
        if self._waiters and not self.closed:
            self._loop.call_soon_threadsafe(self._nudged.set)

    def close(self) -> None:
        """Let every waiter go with the reply that it has, so that a shutdown need not wait for them."""
        self.closed = True
        self._wake(set(self._waiters))

    def _read(self) -> set[str]:
        try:
            return self._feed.read()
        finally:
            close_old_connections()  # As after a request, so that a broken connection is not used again.

    def _wake(self, ids: set[str]) -> None:
        now = time.monotonic()
        for each in ids:
            self._heard_at[each] = now
            self._heard_at.move_to_end(each)
            for event in self._waiters.get(each, ()):
                event.set()
        while self._heard_at and next(iter(self._heard_at.values())) < now - REMEMBERED_SECONDS:
            self._heard_at.popitem(last=False)
