"""Follows lamplight from cell to cell through doorways, so that it stops at walls.

Seen from above, a lamp lights all of its own cell, and a wedge of each cell that it shines into.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.coordinates import is_indoors, landblock_origin
from resources.library import Library
from resources.world import Cell, load_cell
from ui.scene.assets.geometry import CELL_ROWS, Floats
from ui.scene.assets.lamps import MAX_LAMPS, RANGE_FACTOR
from ui.scene.assets.landblocks import outward_normal

_SOFT_EDGE = 0.4
"""The radians over which light fades beside a wedge."""
_NARROWEST = 0.01
_MAX_DOORWAYS = 200
_IN_DOORWAY = 0.15
"""A lamp within this many metres of a cell lights all of it."""


class _Wedge(NamedTuple):
    """The directions from `low` to `high`, in radians anticlockwise from east."""

    low: float
    high: float

    def beside(self, other: "_Wedge") -> "_Wedge":
        """Returns this wedge, moved by whole turns to lie nearest to another."""
        turns = math.tau * round((sum(other) - sum(self)) / 2 / math.tau)
        return _Wedge(self.low + turns, self.high + turns)

    def overlap(self, other: "_Wedge") -> "_Wedge":
        if _ALL_ROUND in (self, other):
            return other if self == _ALL_ROUND else self
        low, high = other.beside(self)
        return _Wedge(max(self.low, low), min(self.high, high))

    def union(self, other: "_Wedge") -> "_Wedge":
        low, high = other.beside(self)
        return _Wedge(min(self.low, low), max(self.high, high))

    def texel(self) -> tuple[float, float, float]:
        """Returns x, y and c, such that the light along a level unit vector v is (x, y) . v + c, clamped to 0..1."""
        middle, half = sum(self) / 2, (self.high - self.low) / 2
        if half + _SOFT_EDGE >= math.pi:
            return 0.0, 0.0, 1.0
        gain = 1 / (math.cos(half) - math.cos(half + _SOFT_EDGE))
        return gain * math.cos(middle), gain * math.sin(middle), -gain * math.cos(half + _SOFT_EDGE)


_ALL_ROUND = _Wedge(-math.pi, math.pi)


class LightPaths:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._latest: tuple[bytes, NDArray[np.float32]] | None = None

    def table(self, lamps: Floats) -> NDArray[np.float32]:
        """Returns each lamp's wedge in each cell, as `CELL_ROWS` x lamps x 4. It is the same array until one moves."""
        places = lamps[:, (7, 0, 1, 2, 3)].round(1)
        if self._latest is None or self._latest[0] != places.tobytes():
            table = np.zeros((CELL_ROWS, MAX_LAMPS, 4), np.float32)
            for column, (cell, *place) in enumerate(places.tolist()):
                for lit, wedge in _wedges(self._library, int(cell), *place).items():
                    table[lit % CELL_ROWS, column, :3] = wedge.texel()
            self._latest = places.tobytes(), table
        return self._latest[1]


@lru_cache(256)
def _wedges(library: Library, cell_id: int, x: float, y: float, z: float, lamp_range: float) -> dict[int, _Wedge]:
    """Returns the wedge that a lamp lights in each cell. One that is outdoors lights none."""
    start = load_cell(library, cell_id) if is_indoors(cell_id) else None
    if start is None:
        return {}
    east, north = landblock_origin(cell_id >> 16)
    lamp = x - east, y - north, z
    wedges, paths = {cell_id: _ALL_ROUND}, [(start, _ALL_ROUND, {cell_id})]
    for cell, wedge, passed in paths:
        for leads_to, corners, (*normal, offset) in _doorways(cell) if len(paths) < _MAX_DOORWAYS else ():
            beyond = None if leads_to in passed else load_cell(library, leads_to)
            if beyond is None or not beyond.holds(*lamp, lamp_range * RANGE_FACTOR):
                continue
            if beyond.holds(*lamp, _IN_DOORWAY):
                through = _ALL_ROUND
            elif np.dot(normal, lamp) < offset:
                through = wedge.overlap(_wedge_around(corners, *lamp[:2]))
            else:
                continue
            if through.high - through.low > _NARROWEST:
                wedges[leads_to] = wedges.get(leads_to, through).union(through)
                paths.append((beyond, through, passed | {leads_to}))
    return wedges


@lru_cache(1024)
def _doorways(cell: Cell) -> list[tuple[int, list[list[float]], list[float]]]:
    """Returns where each doorway to another cell leads, its corners, and its plane: an outward normal and offset."""
    return [
        (leads_to, corners.tolist(), [*normal.tolist(), float(normal @ corners[0])])
        for leads_to, corners in cell.doorways
        if leads_to is not None and len(corners) > 2
        for normal in [outward_normal(cell, corners)]
    ]


def _wedge_around(corners: list[list[float]], x: float, y: float) -> _Wedge:
    """Returns the directions from a point in which a polygon lies. A hatch above or below it lies all round."""
    first, *others = (math.atan2(north - y, east - x) for east, north, _ in corners)
    turns = [0.0, *(math.remainder(other - first, math.tau) for other in others)]
    return _ALL_ROUND if max(turns) - min(turns) > math.pi else _Wedge(first + min(turns), first + max(turns))
