import asyncio
import logging
from contextlib import suppress

from django.db import close_old_connections

from dashboard.server.workers import Workers
from sessions_app.recovery.heartbeat import usual_beats

logger = logging.getLogger(__name__)

INTERVAL = 1


async def write_beats(workers: Workers, until: asyncio.Event) -> None:
    with usual_beats.gathering():
        while not until.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(until.wait(), INTERVAL)
            await workers.run(_write)


def _write() -> None:
    try:
        usual_beats.write()
    except Exception as error:  # Whatever it is, the beats still to come depend on the loop going on.
        logger.warning("Cannot write down heartbeats: %s", error)
        close_old_connections()
