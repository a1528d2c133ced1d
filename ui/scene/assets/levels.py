"""Chooses the level of detail of outdoor objects, tile by tile.

Every level is on the GPU. An outdoor run's group holds its tile, and the band of distances in which it is drawn.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from resources.dat.meshes import Degrade
from ui.scene.assets.geometry import Floats

TILE = 48.0
"""The side, in metres, of the squares by which outdoor objects are culled."""

_HEAD_START = 50.0
"""The metres that the game adds to each distance in a table of levels."""
_STEP, _MOST_STEPS = 24.0, 255
"""A band's ends are rounded up to a number of steps, so that many objects share a run. A far end of 0 is no end."""


def tile_of(east: float, north: float) -> int:
    """Returns the group of something that is drawn at every distance."""
    return int(east // TILE) % 256 << 8 | int(north // TILE) % 256


def groups_of(east: float, north: float, levels: Sequence[Degrade], scale: float) -> Iterator[tuple[Degrade, int]]:
    """Yields the levels of a part at a position in its landblock, each with its group."""
    tile, near = tile_of(east, north), 0
    for level in levels[:-1]:
        far = math.ceil(min(_MOST_STEPS, (level.max_distance + _HEAD_START) * scale / _STEP))
        if far > near:
            yield level, far << 24 | near << 16 | tile
            near = far
    yield levels[-1], near << 16 | tile


class Bands:
    """Says which outdoor runs are at the right level of detail for a viewpoint."""

    def __init__(self, groups: NDArray[np.int64], origins: Floats) -> None:
        """`origins` has the corner of each run's landblock."""
        self.finest: NDArray[np.bool_] = groups >> 16 & 0xFF == 0
        self._rows = np.flatnonzero(groups >> 16)
        north, east, near, far = groups[self._rows].astype("<u4").view(np.uint8).reshape(-1, 4).T
        self._middles = origins[self._rows].T + (np.array([east, north]).view(np.int8) + 0.5) * TILE
        self._near, self._far = near * _STEP, np.where(far, far * _STEP, np.inf)

    def shown(self, eye: Floats) -> NDArray[np.bool_]:
        """Measures to the nearest point of each tile, so that nothing is coarser than the game would draw it."""
        gaps = np.hypot(*np.maximum(np.abs(self._middles - eye[:2, None]) - TILE / 2, 0))
        shown = self.finest.copy()
        shown[self._rows] = (self._near <= gaps) & (gaps < self._far)
        return shown
