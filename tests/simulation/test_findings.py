"""Faults that random play brought out, each cut down to its cause."""

import asyncio

import pytest

import acdream

pytestmark = pytest.mark.usefixtures("no_logged_errors")


@pytest.fixture
async def party():
    async with acdream.Party(empty=True, delay=0.05) as party:
        yield party


async def test_requests_made_in_an_outage_are_answered_after_it(party):
    world, me = party.sandbox, await party.join("Ann")
    world.add_door(at=(0, 4))
    door = await me.find("Door")
    world.go_dark(32)
    await asyncio.gather(me.use(door), me.change_stance(timeout=None))
    assert (me.entity(door.guid).ethereal, me.stance) == (True, acdream.CombatMode.MELEE)
