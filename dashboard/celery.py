"""Runs the jobs on Celery, over Redis. A message is only a job's name, so losing one loses nothing."""

import threading
from datetime import UTC, datetime

from celery import Celery
from celery.beat import EmbeddedService
from celery.signals import setup_logging
from django.conf import settings
from django.db import connection

from sessions_app.jobs import JOBS, Job

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)

app = Celery("sessiondesk", fixups=[])
app.conf.update(
    broker_url=settings.REDIS_URL,
    broker_connection_max_retries=None,
    broker_transport_options={"global_keyprefix": f"sessiondesk:{settings.ENVIRONMENT}:"},
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
    worker_redirect_stdouts=False,
)
# With a receiver here, Celery leaves Django's logging as it is.
setup_logging.connect(lambda **signal: None, weak=False)


def _schedule(job: Job) -> None:
    running = threading.Lock()

    def run() -> None:
        # One run of a job at a time in a worker, so that a slow job never takes another's thread.
        if running.acquire(blocking=False):
            try:
                job.run()
            finally:
                running.release()
                connection.close()  # Kept for an hour, it might be dead when an hourly job needs it.

    app.task(run, name=job.name, lazy=False)
    # A message that outlives its turn is dropped: the next one does the same work.
    options = {"expires": max(job.every.total_seconds(), 10)}
    entry = {"task": job.name, "schedule": job.every, "last_run_at": LONG_AGO, "options": options}
    app.conf.beat_schedule[job.name] = entry


for each in JOBS:
    _schedule(each)


def work(*, beat: bool) -> int:
    """Run jobs until told to stop. Jobs are safe to repeat, so any number of workers can keep the beat."""
    if beat:
        EmbeddedService(app, thread=True, scheduler_cls="celery.beat:Scheduler").start()
    quiet = {"quiet": True, "without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    worker = app.Worker(pool="threads", concurrency=len(JOBS) + 1, **quiet)
    worker.start()
    return int(worker.exitcode or 0)
