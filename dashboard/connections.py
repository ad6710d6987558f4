"""Each thread keeps its database connection, which may have died while the thread had nothing to do."""

import threading
import time

from django.core.signals import request_started
from django.db import connection
from django.dispatch import receiver

# CONN_HEALTH_CHECKS would do this too, but at the cost of a trip to the database in every request.
TRUSTED_SECONDS = 1

_thread = threading.local()


@receiver(request_started)
def drop_dead_connection(**signal: object) -> None:
    """Otherwise a rarely used thread answers 503, perhaps to a revoke, hours after the database has restarted."""
    now = time.monotonic()
    idle, _thread.used_at = now - getattr(_thread, "used_at", now), now
    if idle > TRUSTED_SECONDS and connection.connection and not (connection.in_atomic_block or connection.is_usable()):
        connection.close()
