"""The sandbox's invented village: the data that a client needs to draw it and collide with it."""

import math
from functools import cache
from itertools import pairwise

from resources import buildings, props
from resources.buildings import Style
from resources.scenery import ModelSize, Scenery
from resources.site import Site
from resources.village.ids import Model
from resources.village.layout import (
    GROUND,
    INN_DOOR,
    LANDBLOCK,
    LOCKED_DOOR,
    PASTURE,
    PASTURE_RADIUS,
    PORTAL_EXIT,
    SPAWN,
    Spot,
)

MODEL_SIZES = {
    Model.HUMAN: ModelSize(0.48, 1.835),
    Model.DOOR: ModelSize(0.5, 2.4),
    Model.ITEM: ModelSize(0.1, 0.2),
    Model.SIGN: ModelSize(0.15, 2.5),
    Model.LIFESTONE: ModelSize(0.7, 2.4),
    Model.PORTAL: ModelSize(0.9, 2.4),
    Model.BEAST: ModelSize(0.4, 1.2),
}

_TILED = Style(roof=(172, 76, 54), shutters=(58, 104, 92))
_SLATED = Style(roof=(86, 102, 128), shutters=(150, 58, 50), plaster=(236, 230, 214))
_THATCHED = Style(roof=(196, 160, 88), shutters=(70, 98, 146), plaster=(226, 204, 166))
_COTTAGES: tuple[tuple[Spot, float, float, Style], ...] = (
    ((110.5, 76.5, 205.0), 6.5, 7.5, _SLATED),
    ((80.0, 80.0, 155.0), 6.5, 7.0, _SLATED),
    ((118.0, 66.0, 260.0), 6.0, 6.5, _THATCHED),
    ((76.0, 50.0, 70.0), 6.5, 7.0, _TILED),
    ((103.0, 37.0, 270.0), 6.0, 5.5, _TILED),
    ((89.0, 37.0, 90.0), 6.5, 7.0, _THATCHED),
)
"""Each one's door, width, depth and style."""
_SQUARE, _SQUARE_RADIUS = (96.0, 62.0), 5.0
_ROADS: tuple[tuple[tuple[tuple[float, float], ...], float], ...] = (
    (((96.0, 68.3), (96.0, 44.0), (96.5, 31.0), (104.0, 27.5), (118.0, 26.0)), 3.2),
    (((81.2, 64.0), (88.0, 63.5), (96.0, 62.0), (106.0, 62.0), (112.0, 64.5), (117.0, 65.8)), 2.2),
    (((96.0, 58.0), (90.0, 54.0), (86.0, 50.0), (77.0, 50.3)), 1.8),
    (((108.0, 63.0), (108.6, 71.0), (110.2, 75.8)), 1.6),
    (((86.0, 63.6), (85.8, 68.0)), 1.6),
    (((89.8, 37.0), (102.2, 37.0)), 1.5),
)
"""Each one's course and width."""
_OAKS = ((105.0, 84.0), (86.5, 85.0), (115.5, 72.5), (77.0, 72.5), (81.5, 43.5), (123.0, 58.5), (79.0, 56.5))
_BUSHES = ((91.2, 69.0), (103.0, 71.0), (88.9, 71.5), (81.0, 60.8), (106.5, 77.5), (101.8, 41.2), (90.2, 41.0))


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


def _slope_height(x: float, y: float) -> float:
    """Between the four nearest vertices: near enough to the real triangles to plant a tree."""
    (column, east), (row, north) = divmod(x / 24.0, 1), divmod(y / 24.0, 1)
    return sum(
        ground_vertex(24.0 * (column + right), 24.0 * (row + up)) * abs(1 - right - east) * abs(1 - up - north)
        for right in (0, 1)
        for up in (0, 1)
    )


def _off_the_roads(x: float, y: float) -> bool:
    for course, width in _ROADS:
        for (from_x, from_y), (to_x, to_y) in pairwise(course):
            east, north = to_x - from_x, to_y - from_y
            share = min(max(((x - from_x) * east + (y - from_y) * north) / (east**2 + north**2), 0.0), 1.0)
            if math.hypot(from_x + share * east - x, from_y + share * north - y) < width / 2 + 0.2:
                return False
    return math.dist((x, y), _SQUARE) > _SQUARE_RADIUS + 0.6


def _around(centre: Spot, radius: float, heading: float) -> tuple[float, float]:
    return centre[0] + radius * math.sin(math.radians(heading)), centre[1] + radius * math.cos(math.radians(heading))


def _build(ground: Site) -> None:
    def behind(door: Spot) -> Site:
        return ground.at(door[0], door[1], door[2] + 180)

    buildings.inn(behind(INN_DOOR), _TILED)
    buildings.hut(behind(LOCKED_DOOR), _THATCHED)
    for door, width, depth, style in _COTTAGES:
        buildings.cottage(behind(door), width, depth, style)
    for course, width in _ROADS:
        props.road(ground, course, width)
    props.paved_circle(ground.at(*_SQUARE), _SQUARE_RADIUS)
    props.terrace(ground.at(85.8, 68.6), banner=(190, 52, 48))
    props.well(ground.at(105.3, 68.6, 20), _SLATED.roof)
    props.fence(ground, [_around(PASTURE, PASTURE_RADIUS + 2.5, heading) for heading in range(-30, 200, 15)])
    for x, y in ((92.4, 69.2), (102.7, 72.6), (102.7, 73.5)):
        props.barrel(ground.at(x, y))


def _plant(ground: Site) -> None:
    chance = ground.chance
    for x, y in _OAKS:
        props.oak(ground.at(x, y), chance.uniform(1.0, 1.25))
    for x, y in _BUSHES:
        props.bush(ground.at(x, y))
    for _ in range(170):
        x, y = _around(SPAWN, 36.0 + 95.0 * chance.random() ** 1.7, chance.uniform(0, 360))
        if math.dist((x, y), PORTAL_EXIT[:2]) > 16.0 and _off_the_roads(x, y):
            tree = props.oak if chance.random() < 0.35 else props.pine
            tree(ground.at(x, y, z=_slope_height(x, y) - GROUND), chance.uniform(1.0, 1.6))
    for _ in range(800):
        x, y = _around(SPAWN, chance.uniform(5.0, 34.0), chance.uniform(0, 360))
        indoors = (90.0 < x < 102.0 and 70.0 < y < 80.0) or (75.0 < x < 80.0 and 61.0 < y < 67.0)
        if _off_the_roads(x, y) and not indoors:
            props.tuft(ground.at(x, y))


@cache
def village() -> Scenery:
    ground = Site((0.0, 0.0, GROUND))
    _build(ground)
    _plant(ground)
    sizes = {int(model): size for model, size in MODEL_SIZES.items()}
    return Scenery(LANDBLOCK, _heights(), tuple(ground.solids), sizes, tuple(ground.decorations))
