"""Tells the desk's other processes, over Redis, to read the feed of changes now.

The message is empty and the feed is polled anyway, so without Redis a waiter only wakes a moment later. All of it
happens on threads of its own: no request waits for Redis.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from redis import Redis, RedisError

from sessions_app.core.changes import announced

logger = logging.getLogger(__name__)

CHANNEL = f"sessiondesk:{settings.ENVIRONMENT}:changes"
GATHER_SECONDS = 0.01  # A burst of commits makes one message.
RETRY_SECONDS = 1


@contextmanager
def wakeups(url: str, heard: Callable[[], None] | None = None) -> Iterator[None]:
    """Publish this process's changes, and call `heard` for those of any process."""
    link = _Link(url)
    announced.connect(link.changed)
    link.keep_running(link.publish)
    if heard:
        link.keep_running(lambda: link.listen(heard))
    try:
        yield
    finally:
        announced.disconnect(link.changed)
        link.closed.set()


class _Link:
    def __init__(self, url: str) -> None:
        self.redis = Redis.from_url(url, socket_timeout=5, socket_connect_timeout=5, health_check_interval=15)
        self.closed, self._unsent = threading.Event(), threading.Event()
        self._down = False

    def changed(self, **signal: object) -> None:
        self._unsent.set()

    def publish(self) -> None:
        while not self.closed.wait(GATHER_SECONDS):
            if self._unsent.wait(1):
                self._unsent.clear()
                self.redis.publish(CHANNEL, b"")
                self._down = False

    def listen(self, heard: Callable[[], None]) -> None:
        with self.redis.pubsub(ignore_subscribe_messages=True) as channel:
            channel.subscribe(CHANNEL)
            self._down = False
            while not self.closed.is_set():
                if channel.get_message(timeout=1):
                    heard()

    def keep_running(self, loop: Callable[[], None]) -> None:
        threading.Thread(target=self._retry, args=[loop], name="wakeups", daemon=True).start()

    def _retry(self, loop: Callable[[], None]) -> None:
        while not self.closed.is_set():
            try:
                loop()
            except RedisError as error:
                if not self._down:
                    logger.warning("Redis does not answer, so wake-ups come from polling alone: %s", error)
                self._down = True
                self.closed.wait(RETRY_SECONDS)
