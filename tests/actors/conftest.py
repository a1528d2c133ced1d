import asyncio
import contextlib

import pytest

from tests.actors.rig import Rig


@pytest.fixture
async def offline(no_logged_errors):
    rig = Rig()
    actors = asyncio.create_task(rig.runner.run())
    yield rig
    actors.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await actors


@pytest.fixture
async def rig(offline):
    await offline.enter()
    return offline
