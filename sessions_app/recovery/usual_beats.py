"""The heartbeats of tasks that are far from interrupted, which a server gathers and writes down together.

A thousand waiting agents would otherwise wait for the disk forty times a second, each time for one timestamp.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from sessions_app.core.transactions import writing
from sessions_app.sessions.models import Task

MOST_AT_ONCE = 10_000


class UsualBeats:
    def __init__(self, longest_silence: timedelta) -> None:
        self._longest_silence = longest_silence
        self._heard: deque[UUID] = deque()
        self._gathering = False

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """Inside this block, call `write` every second or so."""
        self._gathering = True
        try:
            yield
        finally:
            self._gathering = False

    def took(self, task_id: UUID, silence: timedelta) -> bool:
        """If not, the caller writes this beat itself."""
        if taken := self._gathering and silence < self._longest_silence * 3 / 4:
            self._heard.append(task_id)
        return taken

    def write(self) -> None:
        if ids := {self._heard.popleft() for _ in range(min(len(self._heard), MOST_AT_ONCE))}:
            with writing():
                now = timezone.now()
                # However late this runs, it hides no interruption.
                tasks = Task.unscoped.filter(state=Task.State.RUNNING, seen_at__gte=now - self._longest_silence)
                # Waiting for one row while holding others could deadlock a revoke. A later call makes up for it.
                free = tasks.filter(pk__in=ids).select_for_update(skip_locked=True, no_key=True)
                Task.unscoped.filter(pk__in=free.values("pk")).update(seen_at=now)
