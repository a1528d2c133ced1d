"""The docs' follower and buff bot, and admin rights, on the real ACE."""

import os
import random
import string

import pytest

import acdream
from actors.messages.movement import RoutePlanned
from tests.support.following import CHECKS, a_command_without_the_rights_is_refused

pytestmark = pytest.mark.real_clock


def suffix():
    return "".join(random.choices(string.ascii_lowercase, k=8))


@pytest.fixture
async def party(login, no_logged_errors):
    if not os.environ.get("ACDREAM_TEST_VILLAGE"):
        pytest.skip("the server does not run on the village: set ACDREAM_TEST_VILLAGE")
    async with acdream.Party(login["address"], account=login["account"], dat_dir=acdream.village_folder()) as party:
        party.suffix = suffix()
        yield party


@CHECKS
async def test_together(check, party):
    await check(party)


async def test_an_attack_goes_round_the_inns_wall(party):
    me = await party.join(f"Ann{party.suffix}")
    await me.walk_to("0xA9B40101 [96 73.5 94]")
    before = {each.guid for each in me.entities}
    await me.command("@create drudge")
    drudge = await me.wait_until(lambda: next((each for each in me.query("Drudge") if each.guid not in before), None))
    await me.command("@teleloc 0xA9B4001C [87 77 94]")
    await me.arrival()
    with me.watching(RoutePlanned) as routes:
        assert (await me.attack(drudge)).killed
    assert len(routes[0].points) >= 2


async def test_a_player_has_no_admin_rights(login, no_logged_errors):
    if not (account := os.environ.get("ACDREAM_TEST_PLAYER")):
        pytest.skip("no account without rights: set ACDREAM_TEST_PLAYER")
    name = f"P{suffix()}"
    async with acdream.connect(login["address"], account, login["password"], character=name, create=True) as me:
        await a_command_without_the_rights_is_refused(me)
