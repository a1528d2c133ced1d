"""The sandbox's invented village: the data that a client needs to draw it and collide with it."""

import math
from enum import IntEnum
from functools import cache

from resources.scenery import Block, Column, ModelSize, Scenery

SERVER_NAME = "acdream sandbox"
LANDBLOCK = 0xA9B4
GROUND = 94.0
"""The height of the level ground in and around the village."""

Spot = tuple[float, float, float]
"""East, north and heading, on the level ground."""

SPAWN: Spot = (96.0, 60.0, 0.0)
INN_DOOR: Spot = (96.0, 70.0, 180.0)
INN_SIGN: Spot = (99.0, 68.6, 180.0)
INNKEEPER: Spot = (96.0, 77.5, 180.0)
TAPER: Spot = (99.0, 64.0, 0.0)
LOCKED_DOOR: Spot = (80.0, 64.0, 90.0)
LIFESTONE: Spot = (106.0, 62.0, 0.0)
PORTAL: Spot = (86.0, 50.0, 45.0)
PORTAL_EXIT: Spot = (120.0, 24.0, 320.0)
PASTURE: Spot = (118.0, 46.0, 0.0)
"""Creatures wander within `PASTURE_RADIUS` of it."""
PASTURE_RADIUS = 7.0
STROLL: tuple[Spot, ...] = ((90.0, 66.0, 0.0), (88.0, 57.0, 0.0), (103.0, 55.0, 0.0), (88.0, 57.0, 0.0))
"""The other player's round."""


class Model(IntEnum):
    """Invented Setup ids."""

    HUMAN = 0x02000001
    DOOR = 0x0200F001
    ITEM = 0x0200F002
    SIGN = 0x0200F003
    LIFESTONE = 0x0200F004
    PORTAL = 0x0200F005
    BEAST = 0x0200F006


MODEL_SIZES = {
    Model.HUMAN: ModelSize(0.48, 1.835),
    Model.DOOR: ModelSize(0.5, 2.4),
    Model.ITEM: ModelSize(0.1, 0.2),
    Model.SIGN: ModelSize(0.15, 2.5),
    Model.LIFESTONE: ModelSize(0.7, 2.4),
    Model.PORTAL: ModelSize(0.9, 2.4),
    Model.BEAST: ModelSize(0.4, 1.2),
}

_PLASTER = (226, 214, 186)
_DOORWAY_WIDTH = 1.5
_DOORWAY_HEIGHT = 2.45
_WALL = 0.3


def ground_vertex(x: float, y: float) -> float:
    """Level in the village, with hills rising around it."""
    rise = max(0.0, math.hypot(x - 96.0, y - 60.0) - 56.0)
    rolling = 1.0 + 0.6 * math.sin(x / 37.0 + 1.0) * math.cos(y / 43.0)
    return GROUND + 2.0 * round(min(rise * 0.07, 12.0) * rolling)


def _heights() -> dict[int, tuple[float, ...]]:
    return {
        LANDBLOCK + 0x100 * east + north: tuple(
            ground_vertex(192.0 * east + 24.0 * x, 192.0 * north + 24.0 * y) for x in range(9) for y in range(9)
        )
        for east in (-1, 0, 1)
        for north in (-1, 0, 1)
    }


def _room(door: Spot, width: float, depth: float, height: float) -> list[Block]:
    """Four walls behind a door, with a doorway in the middle of the front one."""
    door_x, door_y, heading = door
    sin, cos = math.sin(math.radians(heading)), math.cos(math.radians(heading))

    def wall(right: float, back: float, wide: float, deep: float, bottom: float = 0.0) -> Block:
        x, y = door_x + right * cos - back * sin, door_y - right * sin - back * cos
        return Block(x, y, GROUND + bottom, wide, deep, height - bottom, _PLASTER, heading)

    pier = (width - _DOORWAY_WIDTH) / 2
    return [
        *(wall(side * (width - pier) / 2, 0, pier, _WALL) for side in (-1, 1)),
        wall(0, 0, _DOORWAY_WIDTH, _WALL, _DOORWAY_HEIGHT),
        *(wall(side * (width - _WALL) / 2, depth / 2, _WALL, depth) for side in (-1, 1)),
        wall(0, depth, width, _WALL),
    ]


@cache
def village() -> Scenery:
    solids: list[Block | Column] = [*_room(INN_DOOR, 12.0, 10.0, 3.6), *_room(LOCKED_DOOR, 6.0, 5.0, 3.0)]
    return Scenery(LANDBLOCK, _heights(), tuple(solids), {int(model): size for model, size in MODEL_SIZES.items()})
