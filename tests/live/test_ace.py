import asyncio
import math

import pytest

from actors.messages.entity import Kind
from actors.messages.items import is_vendor
from actors.messages.movement import ChargeJump, Escape, OrderStarted, PositionForced, ReleaseJump
from actors.messages.requests import Outcome
from actors.messages.session import Phase, Send, Traffic
from actors.outbound import Heartbeat
from app.failures import LoginRefusedError
from physics.coordinates import EPSILON, from_wire, to_wire
from physics.motion.locomotion import RUNNING, Keys
from protocol.codec import Unreadable
from protocol.messages.login import LoggedOff
from protocol.messages.movement import AutonomousPosition, Jump, UpdateMotion, UpdatePosition, VectorUpdate
from tests.live.conftest import on_ace

pytestmark = pytest.mark.real_clock

NEAR = 30.0


async def nearest(player, what, wanted):
    me = player.me

    def look():
        found = [each for each in me.entities if wanted(each) and me.distance_to(each) < NEAR]
        return min(found, key=me.distance_to, default=None)

    try:
        return await me.wait_until(look, timeout=8)
    except TimeoutError:
        pytest.skip(f"no {what} within {NEAR:.0f} m of the character")


async def shut_door(player):
    door = await nearest(player, "door", lambda each: each.kind is Kind.DOOR and "lock" not in each.name.lower())
    await player.me.wait_until(lambda: not player.me.entity(door.guid).ethereal, timeout=45)
    return door


async def back_away(player, entity, distance):
    await player.face(entity)
    async with player.me.holding(Keys(forward=-1)):
        await player.until(lambda: player.me.distance_to(entity) >= distance)
    await asyncio.sleep(0.3)
    player.forget()


def echoes(player, kind):
    return [message for _, message in player.traffic(kind) if message.guid == player.me.guid]


async def server_agrees(player):
    """Waits for ACE to echo the place where we stand."""
    here = player.me.pose
    await player.until(
        lambda: any(
            math.dist(from_wire(each.position)[1:3], here[1:3]) < 0.01 for each in echoes(player, UpdatePosition)[-1:]
        )
    )


async def test_login_walk_and_logoff_keep_our_place(login):
    async with on_ace(**login) as player:
        start = player.me.pose
        await player.hold(Keys(forward=-1, run=False), 0.5)
        await player.hold(Keys(forward=1), 0.3)
        await asyncio.sleep(0.2)
        await server_agrees(player)
        end = player.me.pose
        assert end[1:3] != start[1:3]
    assert len(player.traffic(LoggedOff)) == 1
    assert [each.message.error for each in player.seen(Traffic) if isinstance(each.message, Unreadable)] == []
    async with on_ace(**login) as player:
        assert player.me.pose[1:3] == pytest.approx(end[1:3], abs=0.05)


async def test_a_wrong_password_is_refused_in_words(login):
    async with on_ace(**login):
        pass
    with pytest.raises(LoginRefusedError, match="refused the password"):
        async with on_ace(**login | {"password": "not-the-password"}):
            pass


async def test_we_run_at_the_rate_that_ace_works_out(player):
    player.forget()
    await player.hold(Keys(forward=1), 0.4)
    await player.hold(Keys(forward=-1), 0.6)
    (theirs,) = [
        each.movement.forward_speed for each in echoes(player, UpdateMotion) if each.movement.forward == RUNNING
    ]
    assert player.top_speed() == pytest.approx(4 * theirs, rel=0.001)


async def test_far_door(player):
    me, door = player.me, await shut_door(player)
    await back_away(player, door, 8)
    player.click(door, double=True)
    assert await player.outcome() is Outcome.ANSWERED
    await me.wait_until(lambda: me.entity(door.guid).ethereal, timeout=5)
    assert (player.sent, player.endings) == (["UseItem"], [("walk", "arrived")])
    player.assert_no_snap()
    async with me.holding(Keys(forward=1, run=False)):
        await player.until(lambda: abs(player.error_to(door)) > 120 and me.distance_to(door) > 1.5, timeout=5)
    await asyncio.sleep(0.2)
    await server_agrees(player)

    await me.wait_until(lambda: not me.entity(door.guid).ethereal, timeout=45)
    await player.hold(Keys(forward=-1, run=False), 1)
    assert abs(player.error_to(door)) > 120
    assert me.distance_to(door) >= 0.98 - EPSILON  # Both radii, less the overlap that the physics allows.


async def test_far_pickup(player):
    me, item = player.me, await nearest(player, "loose item", lambda each: each.kind is Kind.ITEM and each.loose)
    await back_away(player, item, 4)
    player.click(item)
    player.press("F")
    assert await player.outcome() is Outcome.ANSWERED
    await me.wait_until(lambda: me.pose_of(item.guid) is None, timeout=5)
    assert item.guid in [each.guid for each in me.inventory]
    assert player.sent == ["PutItemInContainer"]
    assert 0x18 in player.commands()
    player.assert_no_snap()


async def test_far_npc_then_a_close_range_turn(player):
    me, npc = player.me, await nearest(player, "NPC", lambda each: each.kind is Kind.NPC and not is_vendor(each))
    await back_away(player, npc, 6)
    player.click(npc, double=True)
    assert await player.outcome() is Outcome.ANSWERED
    await player.face(npc, offset=180)
    await asyncio.sleep(2)  # An NPC ignores a Use while it is still answering the last.
    heard = len(me.chat)
    player.forget()
    player.press("R")
    assert await player.outcome() is Outcome.ANSWERED
    await player.until(lambda: len(me.chat) > heard)
    assert (player.sent, player.endings) == (["UseItem"], [("turn", "arrived")])
    assert abs(player.error_to(npc)) < 0.01
    player.assert_no_snap()


@pytest.mark.parametrize("how", ["key", "escape"])
async def test_cancelling_a_walk_stops_ace_waiting(player, how):
    me, door = player.me, await shut_door(player)
    await back_away(player, door, 7)
    player.click(door, double=True)
    await player.until(lambda: player.seen(OrderStarted))
    if how == "key":
        await player.hold(Keys(turn=1), 0.01)
    else:
        me.post(Escape())
    assert await player.outcome() is Outcome.CANCELLED
    assert player.endings == [("walk", "user-input")]
    async with me.holding(Keys(forward=1, run=False)):
        await player.until(lambda: me.distance_to(door) < 2)
    await asyncio.sleep(1)
    assert not me.entity(door.guid).ethereal


async def test_jump(player):
    player.me.post(ChargeJump())
    await asyncio.sleep(0.5)
    player.me.post(ReleaseJump())
    (echo,) = await player.until(lambda: echoes(player, VectorUpdate))
    ((_, jump),) = player.traffic(Jump)
    assert echo.velocity[2] == pytest.approx(jump.velocity[2], abs=0.001)


async def test_teleport(player):
    me, goal = player.me, player.me.pose._replace(x=player.me.pose.x + 0.5, heading=90)
    place = to_wire(goal)
    player.forget()
    await me.say(f"@teleloc 0x{place.cell:08X} " + " ".join(f"{each:f}" for each in (*place.origin, *place.rotation)))
    try:
        await me.wait_until(lambda: me.phase is Phase.PORTAL_SPACE, timeout=3)
    except TimeoutError:
        pytest.skip("the account may not use @teleloc")
    await me.wait_until(lambda: me.phase is Phase.IN_WORLD and me.pose.heading == pytest.approx(90, abs=0.01))
    assert player.sent == ["Talk", "PingRequest", "LoginComplete"]
    assert me.pose[1:3] == pytest.approx(goal[1:3], abs=0.01)
    await player.hold(Keys(forward=1, run=False), 0.3)
    await asyncio.sleep(0.2)
    await server_agrees(player)
    assert player.reports[-1].stamps.teleport == echoes(player, UpdatePosition)[-1].teleport_stamp != 0


async def test_forced_position(login):
    """ACE forces a position only on a player who is too high for too long, so the test has to report being there."""
    async with on_ace(**login, heartbeat=Heartbeat(idle=30)) as player:
        me = player.me
        (ground,) = await player.until(lambda: player.reports)
        stood = me.pose
        me.post(Send(message=Jump(extent=0.1, velocity=(0, 0, 12), position=ground.position, stamps=ground.stamps)))
        await asyncio.sleep(1.2)
        player.forget()
        high = to_wire(stood._replace(z=stood.z + 12, heading=stood.heading + 90))
        me.post(Send(message=AutonomousPosition(position=high, stamps=ground.stamps, contact=0)))
        await player.until(lambda: player.seen(PositionForced), timeout=5)
        await asyncio.sleep(1)
        _, reply = player.reports
        assert (reply.stamps.force_position, len(player.seen(PositionForced))) == (ground.stamps.force_position + 1, 1)
        assert from_wire(reply.position) == pytest.approx(stood, abs=0.01)
        assert me.pose == pytest.approx(stood, abs=0.01)
