"""Rate limits, aimed at a runaway agent or a scan. Each process counts for itself, in memory.

A read with a valid key is never counted, and neither is a call that ends something or reports a result.
"""

import time
from collections.abc import Hashable

from django.conf import settings
from django.http import HttpRequest

from dashboard.web.core.accounts import client_address
from sessions_app.core.errors import TooMany

NEVER_LIMITED = ("/revoke", "/finish", "/result", "/proof", "/withdraw", "/heartbeat")


class PerMinute:
    """Counts start again with each minute, so they take no more memory than a minute's callers."""

    def __init__(self, setting: str, what: str) -> None:
        self.setting, self.what = setting, what
        self._minute = 0
        self._counts: dict[Hashable, int] = {}

    def count(self, caller: Hashable) -> TooMany | None:
        minute, second = divmod(int(time.time()), 60)
        if minute != self._minute:
            self._minute, self._counts = minute, {}
        count = self._counts[caller] = self._counts.get(caller, 0) + 1
        if count <= (limit := getattr(settings, self.setting)):
            return None
        return TooMany(f"More than {limit} {self.what} in a minute. Wait, then try again.", retry_after=60 - second)


_writes = PerMinute("WRITES_PER_MINUTE", "writes with this key or token")
_strangers = PerMinute("BAD_KEYS_PER_MINUTE", "unknown keys from this address")


def too_many_writes(request: HttpRequest, token: str) -> TooMany | None:
    counted = request.method != "GET" and not request.path_info.endswith(NEVER_LIMITED)
    return _writes.count(hash(token)) if counted else None


def too_many_bad_keys(request: HttpRequest) -> TooMany | None:
    return _strangers.count(client_address(request))
