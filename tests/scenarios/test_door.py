import asyncio
import re

import pytest

from actors.messages.probes import ProbeLine
from actors.messages.requests import Outcome
from app.sandbox.village import INN_DOOR, LOCKED_DOOR
from physics.motion.locomotion import READY, RUNNING, WALKING, Keys
from protocol.enums import Command
from tests.scenarios.conftest import SETTLE, stand
from tests.support.player import playing

EAST, NORTH, _ = INN_DOOR


def past(player, door):
    return player.me.pose.y - player.me.pose_of(door.guid).y


async def test_it_blocks_opens_lets_us_through_and_shuts_again(world, monkeypatch):
    for variable in ("ACDREAM_DEVTOOLS", "ACDREAM_PROBE_BUILDING", "ACDREAM_PROBE_RESOLVE"):
        monkeypatch.setenv(variable, "1")
    async with playing(world.address) as alice:
        me, door = alice.me, await alice.me.find("Door")
        await alice.hold(Keys(forward=1), 3)
        assert past(alice, door) == pytest.approx(-0.47, abs=0.01)

        alice.click(door, double=True)
        await me.wait_until(lambda: me.entity(door.guid).ethereal)
        opened = asyncio.get_running_loop().time()
        await alice.hold(Keys(forward=1, run=False), 1.5)
        assert past(alice, door) > 3

        await asyncio.sleep(opened + 29 - asyncio.get_running_loop().time())
        assert me.entity(door.guid).ethereal
        await asyncio.sleep(4)
        assert not world._entity(door.guid).is_open  # On the server, since the news of it may be lost and sent again.
        await me.wait_until(lambda: not me.entity(door.guid).ethereal, timeout=SETTLE)
        await alice.hold(Keys(forward=-1), 3)
        assert past(alice, door) == pytest.approx(0.69, abs=0.01)

        assert alice.commands(door.guid)[-3:] == [Command.OFF.short, Command.ON.short, Command.OFF.short]
        after_login = alice.sent[alice.sent.index("LoginComplete") + 1 :]
        assert after_login == ["MoveToState"] * 2 + ["UseItem"] + ["MoveToState"] * 4

    log = "\n".join(line.text for line in alice.seen(ProbeLine))
    guid = f"0x{door.guid:08X}"
    in_order = [
        rf"\[entity-source\] id={guid} .* type=BSP note=server-spawn-root state=0x00010008 flags=None name=Door",
        r"\[setstate-hex\] body.len=16 first-16-bytes: 4B F7 00 00( [0-9A-F]{2}){12}",
        rf"\[resolve\] .* hit={guid} grounded=True",
        r"\[input\] SelectDblLeft Press",
        rf"\[pick\] guid={guid} name=Door",
        rf"\[use\] guid={guid} seq=\d+",
        rf"\[setstate\] guid={guid} state=0x0001000C instSeq=0 stateSeq=1",
        rf"\[setstate\] guid={guid} state=0x00010008 instSeq=0 stateSeq=2",
    ]
    assert re.search("^" + r"$(?s:.*?)^".join(in_order) + "$", log, re.MULTILINE)
    assert log.count("[setstate-hex]") == 1
    assert re.search(r"\[entity-source\] id=0x00000000 .* note=scenery state=0x00000000 flags=None", log)


@pytest.mark.parametrize(("away", "gait"), [(3.5, WALKING), (5, WALKING), (10, RUNNING)])
async def test_one_use_from_afar_walks_there_and_opens_it(world, alice, away, gait):
    await stand(world, alice, EAST, NORTH - away, heading=140)
    door = await alice.me.find("Door")
    alice.click(door)
    alice.press("R")
    assert await alice.outcome() is Outcome.ANSWERED
    await asyncio.sleep(SETTLE)
    assert alice.me.entity(door.guid).ethereal
    assert (alice.sent, alice.toasts, alice.endings) == (["UseItem"], ["Selected: Door"], [("walk", "arrived")])
    assert 2 - 0.32 < alice.me.distance_to(door) - 1.18 <= 2
    assert abs(alice.error_to(door)) <= 5
    assert alice.commands() == [READY, gait, READY]
    alice.assert_no_snap()


async def test_pressing_r_again_while_the_reply_is_due_does_not_shut_it(alice):
    door = await alice.me.find("Door")
    alice.click(door, double=True)
    await asyncio.sleep(0.5)
    alice.press("R")
    await asyncio.sleep(2 * SETTLE)
    assert (alice.sent, alice.me.entity(door.guid).ethereal) == (["UseItem"], True)


async def test_a_locked_door_says_so_and_stays_solid(world, alice):
    await stand(world, alice, LOCKED_DOOR[0] + 5, LOCKED_DOOR[1], heading=270)
    door = await alice.me.find("Locked Door")
    alice.click(door, double=True)
    await alice.outcome()
    assert (alice.sent, alice.me.chat[-1].text) == (["UseItem"], "The door is locked!")
    assert not alice.me.entity(door.guid).ethereal
