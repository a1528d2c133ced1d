"""Walking the sandbox village, and being stopped by it."""

import math
from itertools import count, groupby

import pytest

from app.sandbox import village
from app.sandbox.village import GROUND, LANDBLOCK, Model, Places, Room, village_folder
from physics.body import Body
from physics.collision.ground import LevelGround
from physics.collision.land import LibraryLand
from physics.collision.shadows import ShadowRegistry
from physics.collision.shapes import shape_of
from physics.coordinates import Pose, is_indoors, landblock_origin, outdoor_pose
from physics.motion.mover import Mover
from protocol.enums import PhysicsState
from resources.library import open_library
from tests.physics.yard import PLAYER_STATE

STRIDE, TICK = 0.25, 1 / 30
IN_THE_OPEN = "INN_DOOR INN_SIGN LOCKED_DOOR TAPER LIFESTONE VENDOR CHEST ALTAR PORTAL PORTAL_EXIT PASTURE"
TO_THE_CELLAR = ((96, 76), (100.5, 78), (100.5, 81), (92.25, 81), (92.25, 78), Places.CELLAR[1:3])
TO_THE_VAULT = ((45, 65), (27, 65), (45, 65), (45, 78))


def pose_of(where):
    if len(where) == 3:
        return outdoor_pose(LANDBLOCK, *where[:2], GROUND, where[2])
    east, north = landblock_origin(where.cell >> 16)
    return Pose(int(where.cell), east + where.x, north + where.y, where.z, where.heading)


class Walker:
    def __init__(self, start):
        self.library = open_library(village_folder())
        self.mover = Mover(LevelGround(), ShadowRegistry(), LibraryLand(self.library))
        self._guids = count(1)
        self.body = self.add(Model.HUMAN, start, PLAYER_STATE)
        self.mover.drop(self.body)
        self.cells = [self.body.cell]
        self.was_deflected = False

    def add(self, model, where, state):
        body = Body.at(next(self._guids), pose_of(where), shape_of(self.library, model))
        body.state = state
        self.mover.shadows.add(body)
        return body

    @property
    def at(self):
        east, north = landblock_origin(self.body.cell >> 16)
        return self.body.x - east, self.body.y - north

    @property
    def rooms(self):
        return [cell for cell, _ in groupby(self.cells) if is_indoors(cell)]

    def reaches(self, *waypoints):
        """Whether it reaches each waypoint in a straight line, given a few spare strides."""
        for x, y in waypoints:
            for _ in range(int(math.dist(self.at, (x, y)) / STRIDE) + 6):
                share = STRIDE / max(math.dist(self.at, (x, y)), STRIDE)
                self.mover.walk(self.body, (x - self.at[0]) * share, (y - self.at[1]) * share, TICK)
                assert self.body.grounded
                self.was_deflected |= self.mover.last_hit is not None
                self.cells.append(self.body.cell)
            if math.dist(self.at, (x, y)) > 0.1:
                return False
        return True


def test_into_the_inn_down_to_the_cellar_and_back():
    walker = Walker(village.SPAWN)
    assert walker.reaches(*TO_THE_CELLAR)
    assert walker.rooms == list(range(Room.INN_DOORWAY, Room.CELLAR + 1))
    assert walker.body.z == pytest.approx(Places.CELLAR.z, abs=0.01)
    assert walker.reaches(*TO_THE_CELLAR[::-1], village.SPAWN[:2])
    assert (is_indoors(walker.body.cell), walker.body.z) == (False, pytest.approx(GROUND, abs=0.01))


def test_through_every_room_of_the_dungeon_and_back():
    walker = Walker(Places.DUNGEON_ARRIVAL)
    assert walker.reaches(*TO_THE_VAULT)
    assert set(walker.rooms) == {room for room in Room if room >> 16 == village.DUNGEON}
    assert walker.reaches(Places.DUNGEON_ARRIVAL[1:3], Places.RETURN_PORTAL[1:3])


@pytest.mark.parametrize(
    ("start", "door", "beyond"),
    [
        (village.SPAWN, village.INN_DOOR, Places.INNKEEPER),
        ((84, 64, 0), village.LOCKED_DOOR, Places.HUT),
        (Places.MONSTERS[1], Places.DUNGEON_DOOR, Places.CHEST),
    ],
)
def test_a_door_fills_its_doorway_until_it_is_ethereal(start, door, beyond):
    walker = Walker(start)
    door = walker.add(Model.DOOR, door, PhysicsState.HAS_PHYSICS_BSP.value)
    assert not walker.reaches(beyond[1:3])
    door.state |= PhysicsState.ETHEREAL.value
    assert walker.reaches(beyond[1:3])
    assert walker.body.cell == beyond.cell


@pytest.mark.parametrize("start", [Places.INNKEEPER, Places.CELLAR, Places.HUT, *Places.MONSTERS, Places.CHEST])
def test_walls_keep_one_in(start):
    for heading in range(25, 360, 45):
        walker = Walker(start)
        assert not walker.reaches(
            (start.x + 17 * math.sin(math.radians(heading)), start.y + 17 * math.cos(math.radians(heading)))
        )
        assert walker.body.cell >> 16 == start.cell >> 16
        assert is_indoors(walker.body.cell) or start is Places.HUT


@pytest.mark.parametrize(
    ("start", "inside"),
    [
        ((93.7, 66), (93.7, 74)),
        ((104, 79), (98, 79)),
        ((96, 85), (96, 78)),
        ((88.8, 76), (94, 76)),
        ((77, 69), (77, 64)),
    ],
)
def test_walls_keep_one_out(start, inside):
    walker = Walker((*start, 0))
    assert not walker.reaches(inside)
    assert walker.rooms == []


@pytest.mark.parametrize("name", IN_THE_OPEN.split())
def test_a_spot_is_in_clear_line_of_the_spawn_point(name):
    walker = Walker(village.SPAWN)
    assert walker.reaches(getattr(village, name)[:2])
    assert not walker.was_deflected


def test_the_stroll_the_street_and_the_pasture_are_clear():
    x, y, _ = village.PASTURE
    round_the_pasture = [
        (x + village.PASTURE_RADIUS * math.sin(k / 2), y + village.PASTURE_RADIUS * math.cos(k / 2)) for k in range(14)
    ]
    for route in (village.STROLL, [(94, 40), (94, 69), (98, 69), (98, 40)], round_the_pasture):
        walker = Walker((*route[0][:2], 0))
        assert walker.reaches(*(point[:2] for point in route))
        assert not walker.was_deflected


def test_the_steps_lead_up_to_the_terrace():
    walker = Walker((85.8, 67, 0))
    assert walker.reaches((85.8, 73))
    assert walker.body.z == pytest.approx(GROUND + 1.6, abs=0.01)
