import os

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support", "tests.operations.load")
pytest_plugins = [
    "tests.support.browser",
    "tests.support.desk",
    "tests.support.hosted",
    "tests.support.routes",
    "tests.support.services",
    "tests.support.server",
    "tests.support.shop",
    "tests.support.sites",
    "tests.support.tour",
]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_sessionfinish(session):
    """In CI everything is installed, so a skipped test is a fault."""
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("SESSIONDESK_TEST_NO_SKIPS"):
        print(f"\n{len(skipped)} tests were skipped, and SESSIONDESK_TEST_NO_SKIPS is set.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
