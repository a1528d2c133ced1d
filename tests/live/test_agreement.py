"""Whether what the client believes is what ACE says when it describes everything afresh. They need an administrator."""

import asyncio
import os
import random
from collections import Counter
from contextlib import suppress

import pytest

import acdream
from tests.live.conftest import on_ace
from tests.live.test_items import had, seen, unused
from tests.simulation import moves

pytestmark = [pytest.mark.real_clock, pytest.mark.usefixtures("no_logged_errors")]

PLAY_TIME = 60.0
SEEDS = range(int(os.environ.get("ACDREAM_TEST_SEEDS") or 1))
MOVES = {move: weight for move, weight in moves.MOVES.items() if move is not moves.teleport}


class Hearsay:
    """In place of a witness on the server, it believes every success. The second login is the judge."""

    def informed_until(self, _):
        return 0.0

    def was_true(self, *_):
        return True

    claim = was_true


async def play(me, dice):
    async def make(move):
        with suppress(moves.NothingToDo, acdream.ActionFailedError):
            await move(moves.Turn(me, random.Random(dice.random()), Hearsay(), None, Counter()))

    ends_at = asyncio.get_running_loop().time() + PLAY_TIME
    while asyncio.get_running_loop().time() < ends_at:
        async with asyncio.timeout(180):
            await asyncio.gather(*map(make, dice.choices(list(MOVES), list(MOVES.values()), k=dice.choice((1, 1, 2)))))
    await asyncio.sleep(20)  # A death or a recall that was asked for takes 15 s.
    await me.revived()


def beliefs(me):
    def held(items):
        return [(each.name, each.guid, each.stack_size, each.structure, each.wielded_location) for each in items]

    return {
        "packs": [held(pack.contents) for pack in me.packs],
        "equipment": sorted(held(me.equipment)),
        "coins and burden": (me.coins, me.burden),
        "experience": (me.character.level, me.character.total_experience),
        "most vitals": [vital.maximum for vital in (me.vitals.health, me.vitals.stamina, me.vitals.mana)],
        "place": pytest.approx(me.pose.point, abs=0.5),
    }


def spell_times(me):
    return {each.spell: me.time_left(each.spell) for each in me.enchantments}


@pytest.mark.parametrize("seed", SEEDS)
async def test_after_random_play_a_second_login_shows_the_same(login, seed):
    login = unused(login)
    async with on_ace(**login) as player:
        await play(player.me, random.Random(seed))
        before, left_before = beliefs(player.me), spell_times(player.me)
    async with on_ace(**login) as player:
        await player.me.command("/age")  # Its answer follows all that the login sent.
        assert beliefs(player.me) | {"place": player.me.pose.point} == before
        left = spell_times(player.me)
        for spell in left.keys() | left_before.keys():  # Logging off takes 6 s, and ACE counts down in steps of 5 s.
            assert left.get(spell, 0) == pytest.approx(left_before.get(spell, 0), abs=15)


@pytest.mark.parametrize("away", [18, 29], ids=["ACE remembers", "ACE has forgotten"])
async def test_a_return_finds_what_is_there_and_nothing_else(login, away):
    async with on_ace(**unused(login)) as traveller, on_ace(**unused(login)) as tidier:
        me, other = traveller.me, tidier.me
        door, home = await seen(me, "Door"), me.pose
        apple = await other.drop(had(other, "Apple"), 1)
        await me.wait_until(lambda: me.pose_of(apple))
        await me.command("@teleloc 0xACB40019 84 7 94.005 1 0 0 0")
        await asyncio.sleep(away - 2)
        await asyncio.gather(other.pick_up(apple), asyncio.sleep(2))
        await me.command(f"@teleloc {home.cell:#x} {home.x % 192} {home.y % 192} {home.z} 1 0 0 0")
        await asyncio.sleep(8)
        assert [bool(me.pose_of(each)) for each in (door, other.guid, apple)] == [True, True, False]
