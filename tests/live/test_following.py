"""The docs' follower and buff bot, and admin rights, on the real ACE."""

import os
import random
import string

import pytest

import acdream
from tests.support.following import CHECKS, a_command_without_the_rights_is_refused

pytestmark = pytest.mark.real_clock


def suffix():
    return "".join(random.choices(string.ascii_lowercase, k=8))


@CHECKS
async def test_together(check, login, no_logged_errors):
    if not os.environ.get("ACDREAM_TEST_VILLAGE"):
        pytest.skip("the server does not run on the village: set ACDREAM_TEST_VILLAGE")
    async with acdream.Party(login["address"], account=login["account"], dat_dir=acdream.village_folder()) as party:
        party.suffix = suffix()
        await check(party)


async def test_a_player_has_no_admin_rights(login, no_logged_errors):
    if not (account := os.environ.get("ACDREAM_TEST_PLAYER")):
        pytest.skip("no account without rights: set ACDREAM_TEST_PLAYER")
    name = f"P{suffix()}"
    async with acdream.connect(login["address"], account, login["password"], character=name, create=True) as me:
        await a_command_without_the_rights_is_refused(me)
