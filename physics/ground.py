"""What bodies stand on: real terrain when it is known, otherwise a guess."""

import math
from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from physics.body import Body
from physics.coordinates import CELL_SIZE, Vector, is_indoors

WALKABLE_NORMAL_Z = 0.664174

Surface = tuple[float, float, float]
"""A height, and its rise per metre eastward and northward."""

_STEEPEST_RISE_SQUARED = 1 / WALKABLE_NORMAL_Z**2 - 1


def is_walkable(surface: Surface) -> bool:
    return surface[1] * surface[1] + surface[2] * surface[2] <= _STEEPEST_RISE_SQUARED


def normal_of(surface: Surface) -> Vector:
    length = math.hypot(surface[1], surface[2], 1.0)
    return -surface[1] / length, -surface[2] / length, 1 / length


def splits_southwest_to_northeast(column: int, row: int) -> bool:
    """Which diagonal cuts a cell into its two triangles, by the cell's place on the whole map."""
    return bool((column * row * 0x0CCAC033 - column * 0x421BE3BD + row * 0x6C1AC587 - 0x519B8F25) & 0x80000000)


class Ground(Protocol):
    def under(self, body: Body, x: float, y: float) -> Surface:
        """The ground that a body would find on moving to a point."""


class LevelGround:
    """Keeps a body at the height where it last stood."""

    def under(self, body: Body, x: float, y: float) -> Surface:
        return body.floor, 0.0, 0.0


class Terrain:
    """Landblocks of 9 x 9 heights. Indoors and beyond them, the ground is level."""

    def __init__(self, heights: Mapping[int, Sequence[float]]) -> None:
        self._cells = {
            (column, row): (*block[at : at + 2], *block[at + 9 : at + 11], splits_southwest_to_northeast(column, row))
            for landblock, block in heights.items()
            for x in range(8)
            for y in range(8)
            for column, row, at in [(8 * (landblock >> 8) + x, 8 * (landblock & 0xFF) + y, 9 * x + y)]
        }

    def at(self, x: float, y: float) -> Surface | None:
        cell = self._cells.get((int(x // CELL_SIZE), int(y // CELL_SIZE)))
        if cell is None:
            return None
        southwest, northwest, southeast, northeast, rising_diagonal = cell
        east, north = x % CELL_SIZE / CELL_SIZE, y % CELL_SIZE / CELL_SIZE
        if rising_diagonal and east > north:
            base, eastward, northward = southwest, southeast - southwest, northeast - southeast
        elif rising_diagonal:
            base, eastward, northward = southwest, northeast - northwest, northwest - southwest
        elif east + north < 1:
            base, eastward, northward = southwest, southeast - southwest, northwest - southwest
        else:
            eastward, northward = northeast - northwest, northeast - southeast
            base = northeast - eastward - northward
        return base + eastward * east + northward * north, eastward / CELL_SIZE, northward / CELL_SIZE

    def under(self, body: Body, x: float, y: float) -> Surface:
        return (None if is_indoors(body.cell) else self.at(x, y)) or (body.floor, 0.0, 0.0)


def inferred_heights(footing: NDArray[np.float64], points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Heights at `points` (n x 2), from where things are known to stand (m x 3). The nearest count most."""
    squared = ((points[:, None, :] - footing[None, :, :2]) ** 2).sum(axis=2)
    weights = 1.0 / (squared + 0.01) ** 2
    heights: NDArray[np.float64] = weights @ footing[:, 2] / weights.sum(axis=1)
    return heights


def on_same_storey(footing: NDArray[np.float64], point: Vector) -> NDArray[np.float64]:
    """Leaves out what stands too steeply above or below a point to share its ground."""
    offset = footing - point
    return footing[np.abs(offset[:, 2]) <= 1.5 + 0.5 * np.hypot(offset[:, 0], offset[:, 1])]


class InferredGround:
    """Without game data, the ground is wherever the server says that things stand."""

    def __init__(self) -> None:
        self._footing: dict[int, Vector] = {}
        self._array: NDArray[np.float64] | None = None

    def note(self, guid: int, point: Vector) -> None:
        self._footing[guid] = point
        self._array = None

    def forget(self, guid: int) -> None:
        if self._footing.pop(guid, None):
            self._array = None

    def under(self, body: Body, x: float, y: float) -> Surface:
        if self._array is None:
            self._array = np.array(list(self._footing.values())).reshape(-1, 3)
        footing = on_same_storey(self._array, (x, y, body.floor))
        if len(footing) == 0:
            return body.floor, 0.0, 0.0
        rise = float(inferred_heights(footing, np.array([[x, y]]))[0]) - body.floor
        # The guess jumps as things come and go. Follow it no more steeply than a body can walk.
        limit = math.hypot(x - body.x, y - body.y)
        return body.floor + min(max(rise, -limit), limit), 0.0, 0.0
