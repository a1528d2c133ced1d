"""Other bodies: following their motions and positions, and forgetting them."""

import asyncio
import math

import pytest

from actors.messages.movement import Frame
from physics.motion.locomotion import READY
from protocol.enums import DescriptionFlag
from protocol.messages.movement import Interpreted, MoveParameters, MoveToObject, VectorUpdate
from protocol.messages.objects import DeleteObject, PickupEvent, SetState
from tests.actors.rig import CELL, ME, create, creature, motion, position, walk_to

BEAST = 0x80000001
RUNNING = Interpreted(forward=7, forward_speed=1.5)
CHASE_ME = MoveToObject(target=ME, cell=CELL, origin=(0, 0, 0), parameters=MoveParameters(flags=0x1EE1F), run_rate=2)


@pytest.fixture(autouse=True)
async def beast(rig):
    await rig.tell(creature(BEAST, 60, 50), wait=0.2)


async def test_it_moves_by_its_motion_between_positions(rig):
    await rig.tell(motion(BEAST, RUNNING, 1), wait=1.01)
    assert rig.where(BEAST) == (60, 56, 94)


@pytest.mark.parametrize("stamps", [{"stamp": 0}, {"stamp": 1, "control": 65535}])
async def test_a_stale_motion_is_dropped(rig, stamps):
    await rig.tell(motion(BEAST, RUNNING, **stamps), wait=1)
    assert rig.where(BEAST) == (60, 50, 94)


async def test_it_glides_to_a_position_and_takes_the_heading(rig):
    await rig.tell(position(BEAST, 63, 54, 1, z=95, heading=45), wait=0.21)
    assert rig.where(BEAST) == (60.9, 51.2, 94.3)
    await asyncio.sleep(1)
    assert (rig.where(BEAST), rig.pose(BEAST).heading) == ((63, 54, 95), pytest.approx(45))


@pytest.mark.parametrize(("x", "extra"), [(150, {}), (63, {"teleport": 1})])
async def test_far_from_us_or_teleported_it_is_placed(rig, x, extra):
    await rig.tell(position(BEAST, x, 54, 1, **extra))
    frame = rig.seen[Frame][-1]
    assert (rig.where(BEAST), frame.travel.any()) == ((x, 54, 94), False)


async def test_when_it_cannot_get_there_it_is_placed(rig):
    await rig.tell(create(5, 61.5, 50, flags=0x1000), position(BEAST, 63, 50, 1), wait=1)
    assert rig.where(BEAST) == (63, 50, 94)


async def test_a_jump_flies_on_its_velocity_and_ignores_positions_in_the_air(rig):
    await rig.tell(VectorUpdate(guid=BEAST, velocity=(0, 0, 4.9), instance_stamp=0, vector_stamp=1), wait=0.001)
    await rig.tell(position(BEAST, 70, 70, 1, z=99, grounded=False), wait=0.5)
    assert rig.where(BEAST) == (60, 50, pytest.approx(95.22, abs=0.02))
    await asyncio.sleep(1)
    assert rig.where(BEAST) == (60, 50, 94)


@pytest.mark.parametrize(("flight", "x"), [({}, 63), ({"flags": 0x1, "velocity": (4, 0, 2)}, 60)])
async def test_a_position_off_the_ground_is_followed_if_nothing_is_flying(rig, flight, x):
    await rig.tell(position(BEAST, 63, 50, 1, grounded=False).replace(**flight), wait=1)
    assert rig.where(BEAST) == (x, 50, 94)


async def test_under_an_order_it_runs_at_the_sent_rate_and_returns_to_ready(rig):
    await rig.tell(motion(BEAST, CHASE_ME, 1), wait=5)
    speeds = [math.hypot(*frame.travel[1]) / frame.step for frame in rig.seen[Frame] if len(frame.guids) == 2]
    assert max(speeds) == pytest.approx(8)
    assert (rig.seen[Frame][-1].commands[1], math.dist(rig.where(BEAST), rig.where()) <= 1.08) == (READY, True)


async def test_an_order_says_where_a_thing_has_rolled_to_but_moves_no_creature(rig):
    await rig.tell(create(7, 50, 55), motion(ME, walk_to(7, CELL, (50, 57, 94)), 1), wait=4)
    assert (rig.where(7), rig.where()[1] > 55.5) == ((50, 57, 94), True)
    await rig.tell(motion(ME, walk_to(BEAST, CELL, (70, 50, 94)), 2))
    assert rig.where(BEAST) == (60, 50, 94)


async def test_we_come_within_reach_of_a_thing_that_has_rolled_a_little_further(rig):
    await rig.tell(create(7, 50, 55), motion(ME, walk_to(7, CELL, (50, 55, 94)), 1), wait=4)
    short = rig.where()[1]
    await rig.tell(motion(ME, walk_to(7, CELL, (50, 55.04, 94)), 2), wait=1)
    assert rig.where(7) == pytest.approx((50, 55.04, 94))
    assert rig.where()[1] > short


async def test_it_stops_when_its_target_goes(rig):
    await rig.tell(create(5, 60, 90), motion(BEAST, CHASE_ME.replace(target=5, origin=(60, 90, 94)), 1), wait=1.01)
    await rig.tell(DeleteObject(guid=5, instance_stamp=0), wait=3)
    assert rig.where(BEAST) == (60, 58, 94)


async def test_hidden_it_stands_still_until_shown(rig):
    await rig.tell(
        motion(BEAST, RUNNING, 1), SetState(guid=BEAST, state=0x4408, instance_stamp=0, state_stamp=1), wait=1
    )
    assert rig.where(BEAST) == (60, 50, 94)
    await rig.tell(SetState(guid=BEAST, state=0x408, instance_stamp=0, state_stamp=2), wait=1.01)
    assert rig.where(BEAST) == (60, 56, 94)


async def test_picked_up_it_leaves_the_landscape_until_a_newer_position(rig):
    await rig.tell(PickupEvent(guid=BEAST, instance_stamp=0, position_stamp=2), position(BEAST, 61, 50, 1))
    assert (rig.where(BEAST), rig.removed) == (None, [])
    await rig.tell(position(BEAST, 62, 50, 3))
    assert rig.where(BEAST) == (62, 50, 94)


async def test_another_players_blocked_walk_is_given_up_when_the_server_gives_it_up(rig):
    other = 0x50000002
    await rig.tell(creature(other, 50, 90, DescriptionFlag.PLAYER), motion(other, walk_to(ME), 1))
    for second in range(1, 18):
        await rig.tell(position(other, 50, 90, second), wait=1)
    assert rig.where(other) == pytest.approx((50, 90, 94), abs=0.05)


async def test_nothing_is_stepped_while_nothing_moves(rig):
    frames = len(rig.seen[Frame])
    await asyncio.sleep(60)
    assert len(rig.seen[Frame]) == frames
    assert not rig.seen[Frame][-1].positions.flags.writeable


@pytest.mark.parametrize("number", [math.nan, math.inf, -3e38, 3e38])
async def test_absurd_numbers_cost_nothing_but_that_update(rig, number):
    await rig.tell(
        motion(BEAST, Interpreted(forward=7, forward_speed=number, turn=13, turn_speed=number), 1),
        VectorUpdate(guid=BEAST, velocity=(number, 0, number), instance_stamp=0, vector_stamp=1),
        wait=0.5,
    )
    chase = CHASE_ME.replace(target=9, origin=(number,) * 3, run_rate=number, parameters=MoveParameters(speed=number))
    await rig.tell(motion(BEAST, chase, 2), motion(ME, chase, 1), wait=0.5)
    assert (rig.where(BEAST), rig.where()) == ((60, 50, 94), (50, 50, 94))


@pytest.mark.parametrize(("cell", "stops"), [(0xA9B40101, False), (0xA9B40102, True)], ids=["our room", "another"])
@pytest.mark.parametrize("what", [RUNNING, CHASE_ME], ids=["motion", "chase"])
async def test_out_of_sight_it_stops_when_its_updates_do(rig, what, cell, stops):
    await rig.tell(position(ME, 50, 50, 1, teleport=1, cell=0xA9B40101), position(BEAST, 60, 150, 1, cell=cell))
    await rig.tell(motion(BEAST, what, 1), wait=1.5)
    assert rig.seen[Frame][-1].commands[1] != READY
    await asyncio.sleep(1.5)
    assert (rig.seen[Frame][-1].commands[1] == READY) == stops


async def test_two_landblocks_away_it_is_in_no_frame(rig):
    await rig.tell(position(BEAST, 60, 50, 1, teleport=1, cell=0xABB40013))
    assert (rig.where(BEAST), rig.removed) == (None, [])
    await rig.tell(position(BEAST, 60, 50, 2, teleport=2))
    assert rig.where(BEAST) == (60, 50, 94)
