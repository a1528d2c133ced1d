"""Following, buffing and admin rights. The same checks run on the sandbox and on a real ACE that serves the village."""

import asyncio
import math
import re
from contextlib import asynccontextmanager, suppress

import pytest

import acdream
from acdream.messages import MoveToState
from actors.messages.movement import RoutePlanned
from app.sandbox.village import Room
from tests.support.social import pair
from tests.test_docs import DOCS, defined

FOLLOWER, BUFF_BOT = re.findall(r"```python\n(.*?)```", (DOCS / "bots.md").read_text("utf-8"), re.DOTALL)
SQUARE, CELLAR = "0xA9B40023 [96 60 94]", "0xA9B40107 [94 76.5 90.5]"


@asynccontextmanager
async def running(call):
    """Runs a call during the block, which it must outlast."""
    task = asyncio.create_task(call)
    try:
        yield task
    finally:
        if task.done() and not task.cancelled():
            pytest.fail(f"It ended early: {task.exception()!r}")
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


def keys_sent(traffic):
    return sum(isinstance(each.message, MoveToState) for each in traffic)


async def the_follower_keeps_up_through_a_door_and_down_stairs(party):
    alice, bob = await pair(party)
    async with running(defined(FOLLOWER, "main")(bob)):
        await alice.say("Here we go")
        await alice.tell(bob.name, "follow")
        await alice.walk_to(CELLAR)
        await bob.wait_until(lambda: bob.pose.cell == Room.CELLAR and bob.distance_to(alice.guid) < 3.5)
        await alice.tell(bob.name, "stop")
        await alice.wait_until(lambda: alice.chat[-1].sender == bob.name and "stay" in alice.chat[-1].text)
        await alice.walk_to(SQUARE)
        assert bob.pose.cell == Room.CELLAR


async def following_is_quiet_and_ends_when_the_leader_teleports(party):
    alice, bob = await pair(party)
    loop = asyncio.get_running_loop()
    following = asyncio.create_task(bob.follow(bob.entity(alice.guid)))
    for where, run in (("0xA9B40021 [104 20 94]", True), ("0xA9B40022 [106 42 94]", False)):
        with bob.watching(acdream.Traffic) as traffic, bob.watching(RoutePlanned) as routes:
            began = loop.time()
            await alice.walk_to(where, run=run)
            await bob.wait_until(lambda: math.dist(bob.pose.point, alice.pose.point) < 3.5)
            seconds = loop.time() - began
        print(f"{seconds:.1f} s, {keys_sent(traffic)} MoveToState, {len(routes)} routes")
        assert (keys_sent(traffic) <= 6 + seconds, len(routes) <= 4 + 2 * seconds) == (True, True)
    await alice.command("@teleloc 0x01D90100 [45 27.5 0]")
    async with asyncio.timeout(5):
        with pytest.raises(acdream.GoneError):
            await following
    await alice.arrival()
    await alice.tell(bob.name, "I am here")
    await bob.wait_until(lambda: bob.chat[-1].text == "I am here" and not bob.entity(alice.guid).hidden)
    assert bob.query(alice.name) == ()


async def the_buff_bot_strengthens_whoever_asks(party):
    alice, bob = await pair(party)
    await bob.command("@addspell 1")
    before = alice.character.stat("Strength").value
    async with running(defined(BUFF_BOT, "main")(bob)):
        await alice.walk_to("0xA9B40022 [100 40 94]")
        await alice.tell(bob.name.lstrip("+"), "buff me")
        await alice.wait_until(lambda: alice.chat[-1].sender == bob.name and "Done" in alice.chat[-1].text)
    assert alice.character.stat("Strength").value == before + 10
    assert [(each.spell, each.caster) for each in alice.enchantments] == [(1, bob.guid)]


async def a_command_without_the_rights_is_refused(me):
    start = me.pose
    for line in ("@teleloc 0xA9B40021 [104 20 94]", "/ADDSPELL 1"):
        with pytest.raises(acdream.RefusedError, match=r"does not have the rights for @(teleloc|addspell)\."):
            await me.command(line)
    with pytest.raises(acdream.RefusedError, match="Unknown command: bogus"):
        await me.command("@bogus")
    assert await me.command("@acehelp") == await me.command("@acehelp") != ()
    assert len(await me.command("/loc")) == 1
    assert (me.pose, 1 in me.character.spells) == (start, False)


CHECKS = pytest.mark.parametrize(
    "check",
    [
        the_follower_keeps_up_through_a_door_and_down_stairs,
        following_is_quiet_and_ends_when_the_leader_teleports,
        the_buff_bot_strengthens_whoever_asks,
    ],
)
