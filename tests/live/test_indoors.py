"""Walls, stairs, hills and rooms. ACDREAM_TEST_VILLAGE=1 says that the server runs on the village's data files."""

import asyncio
import math
import os
from contextlib import asynccontextmanager
from functools import partial

import pytest

from actors.messages.entity import Kind
from actors.messages.movement import ChargeJump, PositionForced, ReleaseJump
from app.sandbox.village import village_folder
from app.sandbox.village.layout import GROUND, INN_DOOR, Room
from physics.coordinates import from_wire, to_wire
from physics.motion.locomotion import Keys
from protocol.messages.movement import MoveToObject, PlayerTeleport, Position, UpdateMotion, UpdatePosition
from tests.live.conftest import on_ace
from tests.live.test_society import fresh_name

pytestmark = [
    pytest.mark.real_clock,
    pytest.mark.skipif(not os.environ.get("ACDREAM_TEST_VILLAGE"), reason="no village: set ACDREAM_TEST_VILLAGE"),
]


def spot(cell, *origin):
    return from_wire(Position(cell=cell, origin=origin))


SQUARE = spot(0xA9B40023, 96.2, 65, GROUND)
TAPROOM = spot(Room.TAPROOM, 98, 78, GROUND)
STAIRS = spot(Room.CELLAR_STAIRS, 96.3, 81, 92.3)
CELLAR = spot(Room.CELLAR, 93, 77.5, GROUND - 3.5)
CELLAR_CORNER = spot(Room.CELLAR, 92, 74, GROUND - 3.5)
HILLSIDE = spot(0xAAB40015, 60, 108, 103)
ANTECHAMBER = spot(Room.ANTECHAMBER, 45, 33, 0)
DEN = spot(Room.DEN, 28, 65, -4)


async def teleport(player, pose):
    place, before = to_wire(pose), len(player.traffic(PlayerTeleport))
    numbers = " ".join(f"{each:f}" for each in (*place.origin, *place.rotation))
    await player.me.command(f"@teleloc 0x{place.cell:08X} {numbers}")
    try:
        await player.until(lambda: player.traffic(PlayerTeleport)[before:], timeout=5)
    except TimeoutError:
        pytest.skip("the account may not use @teleloc")
    await player.me.arrival()


@pytest.fixture
def standing_at(login, no_logged_errors):
    """Each is a new character, since ACE would hold an account whose last goodbye was lost."""

    @asynccontextmanager
    async def enter(pose, *, with_data=True):
        own = {"account": login["account"] + fresh_name()[-8:], "character": None}
        async with on_ace(**login | own, dat_dir=village_folder() if with_data else None) as player:
            await teleport(player, pose)
            yield player
            assert player.seen(PositionForced) == []

    return enter


async def create(player, class_name):
    me = player.me
    known = {each.guid for each in me.entities}
    await me.command(f"@create {class_name}")

    def made():
        return next((each for each in me.query(class_name) if each.guid not in known), None)

    try:
        return await me.wait_until(made, timeout=5)
    except TimeoutError:
        pytest.skip(f"the server cannot create a {class_name}")


async def delete(player, entity):
    await player.me.examine(entity)  # The command acts on what was last examined.
    await player.me.command("@delete")
    await player.me.wait_until(lambda: player.me.pose_of(entity) is None)


async def in_aces_physics(me):
    """Where ACE's own physics has us. The rest of its reply is what we reported."""
    lines = "\n".join(line.text for line in await me.command("@myloc"))
    return tuple(map(float, lines.split("Physics")[1].split("[")[1].split("]")[0].split()))


async def sees_standing(watcher, guid, pose, within=0.06):
    """ACE says that it stands there, in that cell, and the watcher shows it so."""

    def is_there(seen):
        return seen and seen.cell == pose.cell and math.dist(seen.point, pose.point) < within

    def agreed():
        told = [message for _, message in watcher.traffic(UpdatePosition) if message.guid == guid]
        return told and told[-1].grounded and is_there(from_wire(told[-1].position))

    await watcher.until(lambda: agreed() and is_there(watcher.me.pose_of(guid)), timeout=10)


async def test_another_sees_us_go_down_to_the_cellar_and_up_again(standing_at):
    async with standing_at(SQUARE) as walker, standing_at(CELLAR_CORNER) as watcher:
        for goal in (CELLAR, TAPROOM):
            await walker.me.walk_to(goal)
            await sees_standing(watcher, walker.me.guid, goal, within=0.5)
        walker.me.post(ChargeJump())
        await asyncio.sleep(1)
        walker.me.post(ReleaseJump())
        await watcher.until(lambda: watcher.me.pose_of(walker.me.guid).z > GROUND + 0.2, timeout=5)
        await asyncio.sleep(1)
        await sees_standing(watcher, walker.me.guid, walker.me.pose._replace(z=GROUND))


async def test_what_rolls_down_the_stairs_can_be_picked_up_from_above(standing_at):
    async with standing_at(STAIRS._replace(heading=270)) as walker:
        me = walker.me
        if await me.command("@ci dagger"):
            pytest.skip("the server cannot create a dagger")
        dagger = await me.drop(me.carried("Dagger"))
        await me.walk_to(TAPROOM)
        await me.walk_to(spot(Room.STAIR_HEAD, 100.5, 81, GROUND))
        assert (await me.pick_up(dagger)).carried
        orders = [each.movement for _, each in walker.traffic(UpdateMotion) if isinstance(each.movement, MoveToObject)]
        dropped = next(each for _, each in walker.traffic(UpdatePosition) if each.guid == dagger.guid)
        assert math.dist(orders[-1].origin[:2], dropped.origin[:2]) > 0.1  # It did roll.


async def test_the_inns_door_stops_us_only_while_it_is_shut(standing_at):
    async with standing_at(SQUARE) as walker:
        me = walker.me
        try:
            door = await me.find(kind=Kind.DOOR, within=6, timeout=8)
        except TimeoutError:
            pytest.skip("the inn has no door")
        await me.wait_until(lambda: not me.entity(door).ethereal, timeout=45)
        await walker.hold(Keys(forward=1), 1.5)
        assert INN_DOOR[1] - 1 < to_wire(me.pose).origin[1] < INN_DOOR[1]
        await me.open(door)
        async with me.holding(Keys(forward=1, run=False)):
            await me.wait_until(lambda: me.pose.cell == Room.TAPROOM, timeout=5)
        await asyncio.sleep(0.2)
        await sees_standing(walker, me.guid, me.pose)


async def test_ace_lands_us_on_a_hillside_at_the_height_that_we_do(standing_at):
    async with standing_at(HILLSIDE) as walker:
        me = walker.me
        await me.walk_to("0xAAB4001D")
        assert me.pose.z > HILLSIDE.z + 4
        me.post(ChargeJump())
        await asyncio.sleep(0.5)
        me.post(ReleaseJump())
        await asyncio.sleep(3)
        assert await in_aces_physics(me) == pytest.approx(to_wire(me.pose).origin, abs=0.3)  # ACE flies a jump itself.


@pytest.mark.parametrize("with_data", [True, False])
async def test_to_the_far_end_of_the_dungeon_for_something_on_its_floor(standing_at, with_data):
    async with standing_at(DEN._replace(heading=270), with_data=with_data) as walker:
        me, dagger = walker.me, await create(walker, "dagger")
        await teleport(walker, ANTECHAMBER)
        await me.walk_to(spot(Room.WEST_PASSAGE, 33, 65, -4))
        await sees_standing(walker, me.guid, me.pose._replace(cell=Room.WEST_PASSAGE))
        walker.forget()
        assert (await me.pick_up(dagger)).carried
        assert (walker.sent[0], walker.sent.count("PutItemInContainer")) == ("PutItemInContainer", 1)
        assert me.pose.x < DEN.x
        await delete(walker, dagger)


async def test_a_monster_follows_us_down_the_stairs(standing_at):
    """It takes a creature of the class `hunter`, which attacks on sight and does little harm."""
    async with standing_at(ANTECHAMBER._replace(heading=180)) as walker:
        me, hunter = walker.me, await create(walker, "hunter")
        try:
            await me.wait_until(lambda: me.distance_to(hunter) < 2)
            await me.walk_to(spot(Room.GREAT_HALL, 45, 65, -4))
            await me.wait_until(lambda: me.distance_to(hunter) < 2)

            def told():
                return [from_wire(m.position) for _, m in walker.traffic(UpdatePosition) if m.guid == hunter.guid][-1]

            await walker.until(lambda: told().cell == me.pose_of(hunter).cell == Room.GREAT_HALL, timeout=10)
            assert me.pose_of(hunter).z == pytest.approx(told().z, abs=0.05)
        finally:
            await delete(walker, hunter)


async def test_back_in_the_cellar_nothing_is_missing_and_no_ghost_stays(standing_at):
    """ACE forgets what we know after 25 s out of sight."""
    async with standing_at(CELLAR) as walker, standing_at(CELLAR_CORNER) as keeper:
        me, left = walker.me, await create(keeper, "dagger")
        for seconds in (15, 32):
            doomed = await create(keeper, "dagger")
            await me.wait_until(partial(me.pose_of, doomed))
            await me.walk_to(SQUARE)
            await asyncio.sleep(seconds - 2)
            await delete(keeper, doomed)
            await me.walk_to(CELLAR)
            await me.wait_until(lambda doomed=doomed: me.pose_of(doomed) is None, timeout=5)
            assert me.pose_of(left)[1:3] == pytest.approx(keeper.me.pose_of(left)[1:3], abs=0.01)
            await sees_standing(keeper, me.guid, me.pose)
            await sees_standing(walker, keeper.me.guid, keeper.me.pose)
        await delete(keeper, left)


@pytest.mark.parametrize(
    ("start", "heading"),
    [(SQUARE._replace(x=SQUARE.x - 0.2), 0), (TAPROOM._replace(x=TAPROOM.x - 2, y=TAPROOM.y - 5), 180)],
)
async def test_ace_agrees_where_the_shut_door_blocks(standing_at, start, heading):
    """ACE believes where a player says that it has walked, but moves one that is teleported into an obstacle."""

    async def moved_by_ace(pose):
        await teleport(walker, pose)
        return math.dist((await in_aces_physics(me))[:2], to_wire(pose).origin[:2])

    async with standing_at(start._replace(heading=heading)) as walker:
        me, ahead = walker.me, math.cos(math.radians(heading))
        door = await me.find(kind=Kind.DOOR, within=6, timeout=8)
        await me.wait_until(lambda: not me.entity(door).ethereal, timeout=45)
        await walker.hold(Keys(forward=1), 1.5)
        stop = me.pose
        assert abs(to_wire(stop).origin[1] - INN_DOOR[1]) < 0.75
        # ACE applies a report at its next physics tick, even if a whole teleport has come between.
        assert await in_aces_physics(me) == pytest.approx(to_wire(stop).origin, abs=0.005)
        assert await moved_by_ace(stop._replace(y=stop.y - 0.03 * ahead)) < 0.005
        assert await moved_by_ace(stop._replace(y=stop.y + 0.03 * ahead)) > 0.02
