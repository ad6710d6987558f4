"""Runs blocking calls for the event loop, on as few threads as keep the processor busy.

Threads that take turns at the GIL on every database row are two to three times slower than one that has it alone. So
one thread works through whatever has queued up, and another joins only when that one is slow or mostly waiting.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")

PATIENCE = 0.01  # Seconds between looks at the thread in charge, and so the longest that a finished call is kept.
BUSY = 0.85  # With a smaller share of a processor than this, the threads are waiting for a disk or a network.


class Workers:
    def __init__(self, most: int, name: str) -> None:
        self._most = most
        # A stack, so that the same thread comes back to its warm database connection.
        self._idle = [ThreadPoolExecutor(1, name) for _ in range(most)]
        self._in_charge: ThreadPoolExecutor | None = None
        self._queued: deque[tuple[asyncio.Future[Any], Callable[[], Any]]] = deque()
        self._done: deque[tuple[asyncio.Future[Any], Callable[[Any], None], Any]] = deque()
        self._next_look: asyncio.TimerHandle | None = None
        self._progress = self._waiting = False

    def run(self, work: Callable[[], Result]) -> asyncio.Future[Result]:
        self._loop = asyncio.get_running_loop()
        future = self._loop.create_future()
        self._queued.append((future, work))
        if len(self._queued) == 1:
            self._loop.call_soon(self._start)  # After the other requests of this turn of the loop have queued.
        return future

    def _start(self) -> None:
        if self._queued and self._idle and not self._in_charge:
            self._in_charge = self._idle.pop()
            self._in_charge.submit(self._drain, self._in_charge)
            if not self._next_look:
                self._look_later()

    def _drain(self, thread: ThreadPoolExecutor) -> None:
        """The only method that runs off the loop."""
        with suppress(IndexError):
            while thread is self._in_charge or self._waiting:
                future, work = self._queued.popleft()
                try:
                    self._done.append((future, future.set_result, work()))
                except Exception as error:
                    self._done.append((future, future.set_exception, error))
        self._loop.call_soon_threadsafe(self._rest, thread)

    def _rest(self, thread: ThreadPoolExecutor) -> None:
        self._idle.append(thread)
        if thread is self._in_charge:
            self._in_charge = None
        self._deliver()
        self._start()

    def _deliver(self) -> None:
        while self._done:
            future, settle, outcome = self._done.popleft()
            self._progress = True
            if not future.cancelled():
                settle(outcome)

    def _look_later(self) -> None:
        self._progress = False
        self._next_look = self._loop.call_later(PATIENCE, self._look, time.monotonic(), time.process_time())

    def _look(self, since: float, used: float) -> None:
        self._next_look = None
        self._deliver()
        self._waiting = time.process_time() - used < BUSY * (time.monotonic() - since)
        if self._waiting or not self._progress:
            self._in_charge = None
        self._start()
        if not self._next_look and len(self._idle) < self._most:
            self._look_later()
