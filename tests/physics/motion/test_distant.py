"""The cheap mover, in the village."""

import pytest

from app.sandbox.village import Places, Room
from physics.body import Body
from physics.collision.ground import LevelGround
from physics.collision.land import LibraryLand
from physics.collision.shadows import ShadowRegistry
from physics.motion.distant import DistantMover
from physics.motion.locomotion import RUNNING, Motion
from physics.motion.mover import Mover
from protocol.enums import PhysicsState
from tests.physics.village import library, pose_of


def run(kind, start, heading, steps, seconds):
    mover = kind(LevelGround(), ShadowRegistry(), LibraryLand(library()), ignoring_creatures=True)
    body = Body.at(1, pose_of(start)._replace(heading=heading))
    body.state, body.motion = PhysicsState.GRAVITY.value, Motion(RUNNING, 10.0)
    for _ in range(steps):
        mover.step(body, seconds)
    return body


@pytest.mark.parametrize("seconds", [1 / 30, 0.1])
@pytest.mark.parametrize(
    ("start", "heading"),
    [((86, 77.5), 90), ((96, 60), 0), (Places.DUNGEON_ARRIVAL, 90), (Places.DUNGEON_ARRIVAL, 135), ((96, 30), 200)],
    ids=["outer wall", "in by the doorway", "dungeon wall", "dungeon corner", "open land"],
)
def test_it_ends_near_where_full_collision_does(start, heading, seconds):
    cheap, full = (run(kind, start, heading, round(1.5 / seconds), seconds) for kind in (DistantMover, Mover))
    assert (cheap.pose.point, cheap.cell) == (pytest.approx(full.pose.point, abs=0.3), full.cell)


@pytest.mark.parametrize("heading", range(5, 360, 40))
def test_it_never_leaves_the_dungeons_rooms(heading):
    body = run(DistantMover, Places.MONSTERS[2], heading, 60, 0.1)
    assert any(
        room.holds(body.x, body.y, body.z + 1) for room in map(LibraryLand(library()).block(0x01D9).room, Room) if room
    )
