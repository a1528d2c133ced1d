"""The shadow registry, a spatial index that lists every body under each 24 m cell that it overlaps."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from physics.body import Body
from physics.coordinates import CELL_SIZE

_Cell = tuple[int, int]
"""A column and a row of the whole map."""

_MAX_EXTENT = 200.0
"""The largest radius, in metres, under which a body is listed."""
_NEARBY = 4.0
"""Metres that a body can move before its cached neighbours are looked up again."""


def _cells(x: float, y: float, radius: float) -> list[_Cell]:
    west, east = math.floor((x - radius) / CELL_SIZE), math.floor((x + radius) / CELL_SIZE)
    south, north = math.floor((y - radius) / CELL_SIZE), math.floor((y + radius) / CELL_SIZE)
    if west == east and south == north:
        return [(west, south)]
    return [(column, row) for column in range(west, east + 1) for row in range(south, north + 1)]


def _cell_range(centre: float, radius: float) -> tuple[float, float]:
    """The range along one axis in which a body can move without its centre or either edge entering another cell."""
    within = [(centre + offset) % CELL_SIZE for offset in (-radius, 0.0, radius)]
    return centre - min(within), centre + CELL_SIZE - max(within)


class _Listing(NamedTuple):
    west: float
    east: float
    south: float
    north: float
    cells: list[_Cell]


class _Neighbours(NamedTuple):
    x: float
    y: float
    fixtures: list[Body]
    clearance: float
    """The distance from that point to the nearest fixture."""


def _within(obstacles: Iterable[Body], x: float, y: float, reach: float) -> list[Body]:
    return [
        each for each in obstacles if abs(each.x - x) < reach + each.extent and abs(each.y - y) < reach + each.extent
    ]


class ShadowRegistry:
    """Finds the bodies near a point. Fixtures (all but creatures) seldom move, so those near each body are cached."""

    def __init__(self) -> None:
        self._listed: defaultdict[_Cell, list[Body]] = defaultdict(list)
        self._listings: dict[Body, _Listing] = {}
        self._bodies: dict[int, Body] = {}
        self._neighbours: dict[Body, _Neighbours] = {}

    def add(self, obstacle: Body) -> None:
        x, y, radius = obstacle.x, obstacle.y, min(obstacle.extent, _MAX_EXTENT)
        listing = self._listings[obstacle] = _Listing(
            *_cell_range(x, radius), *_cell_range(y, radius), _cells(x, y, radius)
        )
        for cell in listing.cells:
            self._listed[cell].append(obstacle)
        self._bodies[obstacle.guid] = obstacle
        if not obstacle.is_creature:
            self._neighbours.clear()

    def remove(self, obstacle: Body) -> None:
        for cell in self._listings.pop(obstacle).cells:
            self._listed[cell].remove(obstacle)
            if not self._listed[cell]:
                del self._listed[cell]
        del self._bodies[obstacle.guid]
        self._neighbours.pop(obstacle, None)
        if not obstacle.is_creature:
            self._neighbours.clear()

    def moved(self, body: Body) -> bool:
        """Updates the index; call it after every move. Returns False only if the body is surely in the same cell."""
        listing = self._listings.get(body)
        if listing is None:  # An unregistered body collides with others, but they do not collide with it.
            return True
        west, east, south, north, _ = listing
        if body.is_creature and west <= body.x < east and south <= body.y < north:
            return False
        self.remove(body)
        self.add(body)
        return True

    def body(self, guid: int) -> Body | None:
        return self._bodies.get(guid)

    def set_state(self, guid: int, state: int) -> None:
        """Sets a body's physics state, which every cell that lists it sees at once. An unknown guid does nothing."""
        if body := self._bodies.get(guid):
            body.state = state

    def near(self, x: float, y: float, reach: float) -> list[Body]:
        """The obstacles that may be within `reach` of a point."""
        cells = _cells(x, y, reach)
        if len(cells) == 1:
            return _within(self._listed.get(cells[0], ()), x, y, reach)
        return _within(dict.fromkeys(each for cell in cells for each in self._listed.get(cell, ())), x, y, reach)

    def fixtures_near(self, body: Body, distance: float) -> list[Body]:
        """The fixtures that a body could touch by moving `distance`."""
        x, y = body.x, body.y
        known = self._neighbours.get(body)
        travelled = math.hypot(x - known.x, y - known.y) + distance if known else math.inf
        if known is None or travelled > _NEARBY:
            nearby = self.near(x, y, body.max_radius + max(_NEARBY, distance))
            fixtures = [each for each in nearby if not each.is_creature]
            gap = min((math.hypot(each.x - x, each.y - y) - each.extent for each in fixtures), default=math.inf)
            known, travelled = _Neighbours(x, y, fixtures, gap - body.max_radius), distance
            self._neighbours[body] = known
        return [] if travelled < known.clearance else _within(known.fixtures, x, y, body.max_radius + distance)
