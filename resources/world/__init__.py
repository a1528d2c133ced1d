"""The contents of landblocks and cells, for drawing and collision. All is immutable, and in landblock space.

A missing or damaged record affects only the objects that use it, and is listed in `Library.damage`.
"""

from resources.world.cells import Cell, Doorway, cell_at, load_cell
from resources.world.landblocks import Landblock, load_landblock
from resources.world.placements import Part, Placement, matrix_of, parts_of
from resources.world.terrain import ground_at, splits_southwest_to_northeast

__all__ = [
    "Cell", "Doorway", "Landblock", "Part", "Placement", "cell_at", "ground_at", "load_cell", "load_landblock",
    "matrix_of", "parts_of", "splits_southwest_to_northeast",
]  # fmt: skip
