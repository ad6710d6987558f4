"""PostgreSQL's times, read by one C call. Django's own loader is in Python, and runs for every row."""

from datetime import UTC, datetime

from psycopg.abc import Buffer
from psycopg.adapt import Loader


class TimestampLoader(Loader):
    timezone = UTC  # Django puts its own loader back unless this is the connection's zone.

    def load(self, data: Buffer) -> datetime:
        return datetime.fromisoformat(str(data, "ascii"))
