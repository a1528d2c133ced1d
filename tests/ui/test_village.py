"""The village leaves room for what the sandbox does in it."""

import math
from itertools import pairwise

import numpy as np
import pytest

from physics.body import Body
from physics.coordinates import landblock_origin, outdoor_pose
from physics.ground import Terrain
from physics.mover import Mover
from physics.shadows import ShadowRegistry
from physics.solids import obstacles_of
from resources import village
from resources.village import GROUND, INN_DOOR, INNKEEPER, LOCKED_DOOR, PASTURE, SPAWN, STROLL

EAST, NORTH = landblock_origin(village.LANDBLOCK)
IN_THE_OPEN = (village.TAPER, village.LIFESTONE, village.PORTAL, village.PORTAL_EXIT, PASTURE, *STROLL)
OBSTACLES = obstacles_of(village.village())


def in_the_way(x, y, radius):
    return [each for each in OBSTACLES if each.z < GROUND + 1.9 and each.overlaps(EAST + x, NORTH + y, radius)]


@pytest.mark.parametrize(
    ("start", "end"),
    [
        *((SPAWN, spot) for spot in (*IN_THE_OPEN, INN_DOOR, village.INN_SIGN, LOCKED_DOOR)),
        (INN_DOOR, INNKEEPER),
        *pairwise((*STROLL, STROLL[0])),
        *(((x, 40), (x, 69)) for x in np.arange(93.4, 99, 0.8)),
    ],
)
def test_the_ways_are_clear(start, end):
    for x, y in np.linspace(start[:2], end[:2], math.ceil(2 * math.dist(start[:2], end[:2]))):
        assert in_the_way(x, y, 0.5) == []


def test_there_is_room_around_each_spot():
    for x, y, _ in (SPAWN, *IN_THE_OPEN):
        assert in_the_way(x, y, 3.0) == []
    assert in_the_way(*PASTURE[:2], village.PASTURE_RADIUS + 1) == []
    for x, y, _ in (INN_DOOR, LOCKED_DOOR, INNKEEPER, village.INN_SIGN):
        assert all(each.height >= 3.0 and each.z == GROUND for each in in_the_way(x, y, 3.0)), "only walls"


def test_the_steps_lead_up_to_the_ledge():
    shadows = ShadowRegistry()
    walker = Body.at(1, outdoor_pose(village.LANDBLOCK, 85.8, 67.0, GROUND))
    for obstacle in (*OBSTACLES, walker):
        shadows.add(obstacle)
    Mover(Terrain(village.village().heights), shadows).walk(walker, 0, 6.0, 2.0)
    assert (walker.y - NORTH, walker.z - GROUND) == pytest.approx((73.0, 1.6))
