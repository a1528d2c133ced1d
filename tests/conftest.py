import asyncio
import itertools
import logging

import pytest
from hypothesis import settings

from tests.support.virtual_clock import VirtualLoop

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

_settings_files = itertools.count()


def pytest_asyncio_loop_factories(config, item):
    if item.get_closest_marker("real_clock"):
        return {"real": asyncio.SelectorEventLoop}
    return {"virtual": VirtualLoop}


@pytest.fixture
def no_logged_errors(caplog):
    """The sandbox, probes and observers log their failures and carry on, so a test has to look."""
    yield
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []


@pytest.fixture(autouse=True)
def settings_path(tmp_path_factory, monkeypatch):
    """No test reads or writes the developer's own settings, keyring or logs."""
    path = tmp_path_factory.getbasetemp() / f"settings-{next(_settings_files)}" / "settings.toml"
    monkeypatch.setenv("ACDREAM_SETTINGS", str(path))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr("platformdirs.PlatformDirs.user_log_dir", str(path.parent / "log"))
    return path
