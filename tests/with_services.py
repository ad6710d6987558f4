"""Run the suite on throwaway PostgreSQL and Redis servers: `python -m tests.with_services [pytest arguments]`.

Tests in this process use PostgreSQL, and `desk_server` also gets Redis and a real worker.
"""

import os
import subprocess
import sys

import pytest

from tests.support.services import PostgresServer, RedisServer

DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "desk_server"}


def pytest_collection_modifyitems(config, items):
    """Leave out the tests that would run just as they do without the services."""
    config.hook.pytest_deselected(items=[item for item in items if not _uses_database(item)])
    items[:] = filter(_uses_database, items)


def _uses_database(item):
    return DATABASE_FIXTURES & set(item.fixturenames) or any(map(item.get_closest_marker, ("django_db", "service")))


def main():
    try:
        database, _ = PostgresServer(), RedisServer()
    except pytest.skip.Exception as missing:
        return f"This run {missing}."
    with database:
        env = os.environ | {"SESSIONDESK_TEST_DATABASE_URL": database.url}
        plugins = ["-p", "tests.support", "-p", "tests.with_services"]
        return subprocess.call([sys.executable, "-m", "pytest", *plugins, *sys.argv[1:]], env=env)


if __name__ == "__main__":
    sys.exit(main())
