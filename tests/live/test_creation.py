"""Creating a character with every choice, and striking poses."""

import os

import pytest

from tests.live.test_society import fresh_name, party  # noqa: F401
from tests.scenarios.test_poses import pose_for
from tests.support.creating import create_with_every_choice

pytestmark = pytest.mark.real_clock


async def test_every_choice_is_accepted_and_looks_as_previewed(login, no_logged_errors):
    if not os.environ.get("ACDREAM_TEST_CREATION"):
        pytest.skip("the server must have the village's CharGen table: set ACDREAM_TEST_CREATION")
    name = fresh_name()
    await create_with_every_choice(login["address"], login["account"] + name[-8:], login["password"], name)


async def test_others_see_our_poses(party):  # noqa: F811
    await pose_for(await party.join("Bob"), await party.join("Alice"))
