import asyncio
import logging

import pytest
from hypothesis import settings

from tests.virtual_clock import VirtualLoop

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_asyncio_loop_factories(config, item):
    if item.get_closest_marker("real_clock"):
        return {"real": asyncio.SelectorEventLoop}
    return {"virtual": VirtualLoop}


@pytest.fixture
def no_logged_errors(caplog):
    """The sandbox, probes and observers log their failures and carry on, so a test has to look."""
    yield
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []
