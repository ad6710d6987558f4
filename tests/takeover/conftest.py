import pytest

from tests.support.take_over import driver_in, paint_fields


@pytest.fixture
def driver(browser, hosted_desk):
    with driver_in(browser, hosted_desk.server.url) as person:
        yield person


@pytest.fixture
def shop(hosted):
    return paint_fields(hosted.shop())
