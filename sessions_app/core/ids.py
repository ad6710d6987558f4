import secrets
import time
from datetime import datetime
from uuid import UUID


def new_id() -> UUID:
    """A version 7 UUID. It sorts by time, so an id alone orders a list, pages it and keeps inserts together."""
    milliseconds, nanoseconds = divmod(time.time_ns(), 1_000_000)
    fraction = nanoseconds * 4096 // 1_000_000
    return UUID(int=milliseconds << 80 | 7 << 76 | fraction << 64 | 2 << 62 | secrets.randbits(62))


def first_id_at(moment: datetime) -> UUID:
    """Every id made since then is above this one."""
    return UUID(int=max(0, int(moment.timestamp() * 1000)) << 80)
