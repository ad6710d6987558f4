"""Background work that is started from callbacks and stopped together."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from sessiondesk.host.cdp import CdpError

log = logging.getLogger(__name__)


class Tasks:
    """Unlike in a TaskGroup, one task's failure leaves the others running."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, Any]) -> None:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)

    async def finish(self, limit: float) -> None:
        """Wait for what is running, and cancel whatever takes longer than the limit."""
        if self._running:
            await asyncio.wait(self._running, timeout=limit)
        for task in self._running:
            task.cancel()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, CdpError):  # A window may close under any command.
            log.error("Background work failed.", exc_info=error)
