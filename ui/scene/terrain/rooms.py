"""Builds a landblock's cells in batches: those that can be seen first, and then the nearest of the rest."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from resources.library import Library
from resources.world import Cell, Landblock, load_cell
from ui.scene.assets.geometry import Floats
from ui.scene.assets.landblocks import cells_of, walls_of
from ui.scene.assets.materials import MaterialLoader

BATCH = 256
"""The cells in a batch that nobody is waiting for."""


class Rooms(NamedTuple):
    """The cells of a landblock that are built, with what visibility and occlusion tests need."""

    block: Landblock
    seen_from_outdoors: frozenset[int]
    unbuilt: frozenset[int]
    cells: dict[int, Cell]
    boxes: Floats
    """The bounding box of each cell, as cells x 2 x 3: the low and the high corner."""
    walls: NDArray[np.float32]

    def lacks_sight_from(self, cell_id: int) -> bool:
        """Returns whether a cell, or any that it sees, is still to be built."""
        cell = self.cells.get(cell_id)
        return not self.unbuilt.isdisjoint(cell.record.visible_cells.tolist() if cell else [cell_id])

    def wants_more(self, cell_id: int) -> bool:
        """Returns whether a viewer in this cell needs another batch. In a street or a shop, none does."""
        is_underground = self.block.is_dungeon or (cell_id in self.cells and cell_id not in self.seen_from_outdoors)
        return bool(self.unbuilt) and (is_underground or self.lacks_sight_from(cell_id))


def no_rooms(materials: MaterialLoader, block: Landblock) -> Rooms:
    """Returns a landblock's rooms before any is built."""
    seen, walls = frozenset(block.building_cells), walls_of(materials, block.buildings, ())
    return Rooms(block, seen, frozenset(block.cell_ids), {}, np.empty((0, 2, 3)), walls)


def next_batch(materials: MaterialLoader, rooms: Rooms, viewer: int, *, is_first: bool) -> tuple[Rooms, list[Cell]]:
    """Returns the rooms with one more batch, and that batch's cells. `viewer` is the camera's cell."""
    start = load_cell(materials.library, viewer) if viewer in rooms.block.cell_ids else None
    in_sight = [viewer, *(start.record.visible_cells.tolist() if start else ())]
    batch = rooms.unbuilt.intersection(chain(in_sight, rooms.seen_from_outdoors))
    if not (batch or is_first):
        nearest = chain(_outward_from(materials.library, start), sorted(rooms.unbuilt))
        batch = frozenset(islice(filter(rooms.unbuilt.__contains__, nearest), BATCH))
    cells = list(cells_of(materials, sorted(batch)))
    grown = rooms._replace(
        unbuilt=rooms.unbuilt - batch,
        cells=rooms.cells | {cell.id: cell for cell in cells},
        boxes=np.concatenate([rooms.boxes, np.reshape([(cell.low, cell.high) for cell in cells], (-1, 2, 3))]),
        walls=np.concatenate([rooms.walls, walls_of(materials, (), cells)]),
    )
    return grown, cells


def _outward_from(library: Library, start: Cell | None) -> Iterator[int]:
    """Yields the cells that doorways lead to from one cell, the fewest doorways first."""
    reached, found = [start], {start.id if start else 0}
    for cell in reached:
        for leads_to, _ in cell.doorways if cell else ():
            if leads_to and leads_to not in found:
                found.add(leads_to)
                yield leads_to
                reached.append(load_cell(library, leads_to))
