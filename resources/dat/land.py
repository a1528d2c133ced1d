"""Outdoor records: a landblock's terrain vertices, and the scenery that may be placed at a vertex."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from resources.dat.cursor import U8, U16, Cursor, Frame, Id

WATER_TYPES = range(16, 21)
ROAD = 32
"""The terrain type whose texture the roads have."""

_VERTICES = (9, 9)


class LandBlock(NamedTuple):
    """A landblock's terrain. Its arrays are 9 x 9, indexed east and then north."""

    has_info: bool
    terrain: NDArray[np.uint16]
    """The road is in bits 0-1, the terrain type in bits 2-6 and the scenery slot in bits 11-15."""
    height_indices: NDArray[np.uint8]
    """Indices into the Region's table of heights."""

    @property
    def terrain_types(self) -> NDArray[np.integer]:
        return self.terrain >> 2 & 31

    @property
    def scenery_slots(self) -> NDArray[np.integer]:
        return self.terrain >> 11


class SceneObject(NamedTuple):
    model: Id
    frame: Frame
    frequency: float
    shift_x: float
    shift_y: float
    min_scale: float
    max_scale: float
    max_rotation: float
    min_slope: float
    max_slope: float
    align: int
    orient: int
    weenie: int


class Scene(NamedTuple):
    objects: tuple[SceneObject, ...]


def read_land_block(cursor: Cursor) -> LandBlock:
    block = LandBlock(
        cursor.boolean(), cursor.array(U16, 81).reshape(_VERTICES), cursor.array(U8, 81).reshape(_VERTICES)
    )
    cursor.align()
    return block
