"""Where things stand in the sandbox village and its dungeon, in metres from their landblock's south-west corner."""

from enum import IntEnum
from typing import NamedTuple

LANDBLOCK = 0xA9B4
DUNGEON = 0x01D9
GROUND = 94.0
"""The height of the level ground in and around the village."""

DOORWAY_WIDTH = 1.5
DOORWAY_HEIGHT = 2.45

Spot = tuple[float, float, float]
"""A position on the level ground: east, north and heading."""

SPAWN: Spot = (96.0, 60.0, 0.0)
INN_DOOR: Spot = (96.0, 70.0, 180.0)
INN_SIGN: Spot = (99.0, 68.6, 180.0)
SIGNPOST: Spot = (92.4, 64.2, 150.0)
GUIDE: Spot = (91.5, 64.6, 20.0)
INNKEEPER: Spot = (96.0, 77.5, 180.0)
"""This spot is indoors. `Places.INNKEEPER` also gives its cell."""
TAPER: Spot = (99.0, 64.0, 0.0)
LOCKED_DOOR: Spot = (80.0, 64.0, 90.0)
LIFESTONE: Spot = (106.0, 62.0, 0.0)
VENDOR: Spot = (104.0, 67.0, 220.0)
CHEST: Spot = (92.6, 68.9, 180.0)
ALTAR: Spot = (100.5, 48.0, 290.0)
PORTAL: Spot = (86.0, 50.0, 45.0)
PORTAL_EXIT: Spot = (120.0, 24.0, 320.0)
PASTURE: Spot = (118.0, 46.0, 0.0)
"""The pasture's centre. Creatures wander within `PASTURE_RADIUS` of it."""
PASTURE_RADIUS = 7.0
STROLL: tuple[Spot, ...] = ((90.0, 66.0, 0.0), (88.0, 57.0, 0.0), (103.0, 55.0, 0.0), (88.0, 57.0, 0.0))
"""The circuit that the simulated player walks."""


class Room(IntEnum):
    """The indoor cells. In each building they are in the order in which one walks through them."""

    INN_DOORWAY = LANDBLOCK << 16 | 0x100
    TAPROOM = LANDBLOCK << 16 | 0x101
    BACK_DOORWAY = LANDBLOCK << 16 | 0x102
    STAIR_HEAD = LANDBLOCK << 16 | 0x103
    CELLAR_STAIRS = LANDBLOCK << 16 | 0x104
    STAIR_FOOT = LANDBLOCK << 16 | 0x105
    CELLAR_DOORWAY = LANDBLOCK << 16 | 0x106
    CELLAR = LANDBLOCK << 16 | 0x107
    HUT_DOORWAY = LANDBLOCK << 16 | 0x108
    HUT = LANDBLOCK << 16 | 0x109

    ANTECHAMBER = DUNGEON << 16 | 0x100
    UPPER_PASSAGE = DUNGEON << 16 | 0x101
    DUNGEON_STAIRS = DUNGEON << 16 | 0x102
    LOWER_PASSAGE = DUNGEON << 16 | 0x103
    GREAT_HALL = DUNGEON << 16 | 0x104
    WEST_PASSAGE = DUNGEON << 16 | 0x105
    DEN = DUNGEON << 16 | 0x106
    VAULT_DOORWAY = DUNGEON << 16 | 0x107
    VAULT = DUNGEON << 16 | 0x108


class Place(NamedTuple):
    """A position indoors, with its cell."""

    cell: Room
    x: float
    y: float
    z: float
    heading: float = 0.0


class Places:
    INNKEEPER = Place(Room.TAPROOM, 96.0, 77.5, GROUND, 180.0)
    CELLAR = Place(Room.CELLAR, 94.0, 76.5, GROUND - 3.5, 180.0)
    HUT = Place(Room.HUT, 77.5, 64.0, GROUND, 90.0)
    DUNGEON_ARRIVAL = Place(Room.ANTECHAMBER, 45.0, 27.5, 0.0, 0.0)
    RETURN_PORTAL = Place(Room.ANTECHAMBER, 41.6, 30.5, 0.0, 110.0)
    MONSTERS = (
        Place(Room.ANTECHAMBER, 45.0, 38.0, 0.0, 180.0),
        Place(Room.GREAT_HALL, 45.0, 66.0, -4.0, 200.0),
        Place(Room.DEN, 27.0, 65.0, -4.0, 90.0),
    )
    """Where monsters spawn. Each has 1.5 m of clear floor around it."""
    DUNGEON_DOOR = Place(Room.VAULT_DOORWAY, 45.0, 72.25, -4.0, 180.0)
    CHEST = Place(Room.VAULT, 45.0, 79.0, -4.0, 180.0)
