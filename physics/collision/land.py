"""The loaded landblocks that a mover collides with, and terrain heights in them."""

import math
from itertools import product

from physics.collision.blocks import Block, load_block, loaded_block
from physics.collision.obstacles import Bounds
from physics.coordinates import CELL_SIZE, LANDBLOCK_SIZE, LAST_LANDBLOCK, Pose, is_indoors, outdoor_cell
from resources.library import Library
from resources.world.terrain import Slope, slope_in

IMPASSABLE: Slope = (math.inf, 0.0, 0.0)
"""Returned for ground that must not be entered: the sea, or a block that is still loading."""

_OVERHANG = 48.0
"""How far a block's buildings and objects are taken to reach past its edge."""
_MAX_CACHED_BLOCKS = 64


class Land:
    """A set of landblocks that its owner fills. An empty one is the world without game data."""

    def __init__(self) -> None:
        self.blocks: dict[int, Block | None] = {}
        """The blocks by landblock id. The value is None where the files have no land."""
        self.awaited: set[int] = set()
        self.version = 0
        """Increment this after changing `blocks`. That invalidates each body's `LocalCache`."""

    def block(self, landblock: int) -> Block | None:
        return self.blocks.get(landblock)

    def blocks_near(self, bounds: Bounds) -> list[Block]:
        """The outdoor blocks whose objects could overlap `bounds`."""
        columns, rows = (_spanned(bounds[axis] - _OVERHANG, bounds[axis + 3] + _OVERHANG) for axis in (0, 1))
        blocks = (self.block(column << 8 | row) for column, row in product(columns, rows))
        return [block for block in blocks if block and not block.is_dungeon]

    def is_in_dungeon(self, pose: Pose) -> bool:
        """Whether a pose is in a dungeon. Without its block, only an indoor point beyond the landblock counts."""
        if not is_indoors(pose.cell):
            return False
        block = self.block(pose.cell >> 16)
        return block.is_dungeon if block else outdoor_cell(pose.x, pose.y) >> 16 != pose.cell >> 16

    def surface_at(self, x: float, y: float) -> Slope | None:
        """The terrain's height and slope where feet rest, which is below the surface in water. None if unknown."""
        # Rounding a quotient down is several times quicker than // on numbers this large.
        column, row = math.floor(x / CELL_SIZE), math.floor(y / CELL_SIZE)
        landblock = column >> 3 << 8 | row >> 3
        block = self.block(landblock)
        if block is None:
            is_off_the_map = not (0 <= column >> 3 <= LAST_LANDBLOCK and 0 <= row >> 3 <= LAST_LANDBLOCK)
            return IMPASSABLE if is_off_the_map or landblock in self.awaited else None
        square, east, north = 8 * (column & 7) + (row & 7), x - column * CELL_SIZE, y - row * CELL_SIZE
        slope, depths = slope_in(block.squares[square], east, north), block.depths[square]
        if depths is None:
            return slope
        if block.is_sea:
            return IMPASSABLE
        height, eastward, northward = slope
        depth = depths[2 * (2 * east >= CELL_SIZE) + (2 * north >= CELL_SIZE)]
        return height - depth * math.hypot(eastward, northward, 1.0), eastward, northward

    def height_at(self, x: float, y: float) -> float | None:
        """The height of the terrain as drawn, or None if its block is not loaded."""
        column, row = math.floor(x / CELL_SIZE), math.floor(y / CELL_SIZE)
        block = self.block(column >> 3 << 8 | row >> 3)
        if block is None:
            return None
        return slope_in(block.squares[8 * (column & 7) + (row & 7)], x - column * CELL_SIZE, y - row * CELL_SIZE)[0]


class LibraryLand(Land):
    """Loads each block when it is first needed, on the caller's thread."""

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library

    def block(self, landblock: int) -> Block | None:
        if landblock not in self.blocks:
            if len(self.blocks) >= _MAX_CACHED_BLOCKS:
                del self.blocks[next(iter(self.blocks))]
            self.blocks[landblock] = load_block(self._library, landblock) if 0 <= landblock <= 0xFFFF else None
        return self.blocks[landblock]


class LoadedLand(LibraryLand):
    """Uses only the blocks that are already loaded anywhere in the process, and never loads one."""

    def block(self, landblock: int) -> Block | None:
        return loaded_block(self._library, landblock)


def _spanned(low: float, high: float) -> range:
    return range(max(math.floor(low / LANDBLOCK_SIZE), 0), min(math.floor(high / LANDBLOCK_SIZE), LAST_LANDBLOCK) + 1)
