"""Each thread keeps one database connection: setting it up, and noticing that it has died while idle."""

import threading
import time
from typing import Any

from django.core.signals import request_started
from django.db import connection
from django.db.backends.signals import connection_created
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


@receiver(connection_created)
def read_times_quickly(connection: Any, **signal: object) -> None:
    if connection.vendor == "postgresql":
        from dashboard.timestamps import TimestampLoader  # A desk on SQLite never loads psycopg.

        connection.connection.adapters.register_loader("timestamptz", TimestampLoader)
