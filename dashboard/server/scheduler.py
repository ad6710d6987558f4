"""Runs the jobs on a thread, where there is no Celery to run them."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import close_old_connections

from sessions_app.jobs import JOBS

logger = logging.getLogger(__name__)

TICK = 0.5


@contextmanager
def scheduler() -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_run_until, args=[stop], name="scheduler", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(timeout=5)


def _run_until(stop: threading.Event) -> None:
    due = dict.fromkeys(JOBS, 0.0)
    while not stop.wait(TICK):
        for job in [job for job in JOBS if due[job] <= time.monotonic()]:
            due[job] = time.monotonic() + job.every.total_seconds()
            try:
                job.run()
            except Exception:
                logger.exception("The job %s failed, and will run again", job.name)
                close_old_connections()
