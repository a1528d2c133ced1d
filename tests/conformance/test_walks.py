"""Our mover in the invented world, against the walks that ACE's took."""

import math

import pytest

from physics.body import Body
from physics.collision.ground import LevelGround
from physics.collision.land import LibraryLand
from physics.collision.shadows import ShadowRegistry
from physics.collision.shapes import shape_of
from physics.coordinates import Pose, landblock_origin, outdoor_pose, to_wire
from physics.motion.gaits import gait_of
from physics.motion.mover import Mover
from tests.conformance.invented_world import EXPECTED, LANDBLOCK, LIBRARY, named

EAST, NORTH = landblock_origin(LANDBLOCK)
TICK = 1 / 30


def door(state):
    scene = EXPECTED["scene"]
    x, y, z = scene["door_origin"]
    pose = Pose(int(scene["door_cell"], 16), EAST + x, NORTH + y, z, -scene["door_yaw_degrees"])
    body = Body.at(2, pose, shape_of(LIBRARY, named("Setup.door")))
    body.state = state
    return body


def steer(mover, body, x, y, cells):
    for _ in range(1000):
        east, north = EAST + x - body.x, NORTH + y - body.y
        if (distance := math.hypot(east, north)) < 0.2:
            return True
        mover.walk(body, east / distance * 4 * TICK, north / distance * 4 * TICK, TICK)
        assert body.grounded
        cells += [body.cell] * (body.cell != cells[-1])
    return False


@pytest.mark.parametrize("name", EXPECTED["walks"])
def test_walk(name):
    walk = EXPECTED["walks"][name]
    mover = Mover(LevelGround(), ShadowRegistry(), LibraryLand(LIBRARY))
    if name.startswith("door_"):
        mover.shadows.add(door(0xC if name == "door_open" else 0x8))
    # Two routes run exactly along the border of two cells, where ACE's 32-bit numbers round to the west.
    start, *waypoints = [(x - 1e-5, y) for x, y in walk["waypoints"]]
    body = Body.at(1, outdoor_pose(LANDBLOCK, *start, 0), shape_of(LIBRARY, named("Setup.human")))
    body.state = 0x400408
    mover.shadows.add(body)
    mover.drop(body)
    cells = [body.cell]
    arrived = all(steer(mover, body, *point, cells) for point in waypoints)
    assert (arrived, f"0x{body.cell:08X}") == (walk["arrived"], walk["end_cell"])
    assert [f"0x{cell:08X}" for cell in cells] == walk["cells"]
    # ACE does not notice this door until it touches the door's cell, 0.65 m inside the door's cylinder.
    assert to_wire(body.pose).origin == pytest.approx(walk["end_origin"], abs=0.7 if name == "door_closed" else 0.2)
    assert body.z == pytest.approx(walk["end_origin"][2], abs=0.02 if name == "across_block_edge" else 0.001)


def test_motion_rates():
    rates, gait = EXPECTED["motion_rates"], gait_of(LIBRARY, named("MotionTable.human"))
    theirs = (
        rates["WalkForward"]["metres_per_second"][1],
        rates["RunForward"]["metres_per_second"][1],
        rates["SideStepRight"]["metres_per_second"][0],
    )
    assert gait[:3] == pytest.approx(theirs, abs=0.001)
    assert gait.turn == pytest.approx(rates["TurnRight"]["heading_degrees_per_second"], abs=0.05)
