import secrets
import time
from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

import orjson
from django.db import connections
from django.db.models.expressions import RawSQL


def new_id() -> UUID:
    """A version 7 UUID. It sorts by time, so an id alone orders a list, pages it and keeps inserts together."""
    milliseconds, nanoseconds = divmod(time.time_ns(), 1_000_000)
    fraction = nanoseconds * 4096 // 1_000_000
    return UUID(int=milliseconds << 80 | 7 << 76 | fraction << 64 | 2 << 62 | secrets.randbits(62))


def first_id_at(moment: datetime) -> UUID:
    """Every id made since then is above this one."""
    return UUID(int=max(0, int(moment.timestamp() * 1000)) << 80)


def id_set(ids: Iterable[UUID]) -> RawSQL:
    """For `__in`: any number of ids as one parameter, where a list would be slow to build and has a limit."""
    spelled = [each.hex for each in ids]
    if connections["default"].vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [orjson.dumps(spelled).decode()])
    return RawSQL("SELECT unnest(%s::uuid[])", [f"{{{','.join(spelled)}}}"])
