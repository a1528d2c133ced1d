"""A landblock made ready for collision, in the world frame. One copy serves every character in the process."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from physics.collision.hulls import Boxes, Hull, Mesh, Solid, StaticSolids
from physics.collision.obstacles import Bounds
from physics.collision.shapes import load_model
from physics.coordinates import EPSILON, landblock_origin
from resources.dat.interiors import Environment
from resources.library import Library
from resources.world import Cell, Landblock, Placement, load_cell, load_landblock
from resources.world.placements import Matrix
from resources.world.terrain import Square, square_of

RECENT_BLOCKS = 32
"""How many recently loaded blocks stay cached. Any other block lives only while something refers to it."""


@dataclass(frozen=True, slots=True, eq=False)
class Room:
    id: int
    cell: Cell
    east: float
    north: float
    """With `east`, the south-west corner of its landblock."""
    bounds: Bounds
    hull: Hull | None
    openings: tuple[tuple[int | None, Bounds], ...]
    """For each doorway, the cell that it leads to (None for outdoors) and its bounding box."""

    def holds(self, x: float, y: float, z: float, margin: float = EPSILON) -> bool:
        return self.cell.holds(x - self.east, y - self.north, z, margin)


@dataclass(frozen=True, eq=False)
class Block:
    id: int
    is_dungeon: bool
    is_sea: bool
    """True if the block is all water, which cannot be entered."""
    squares: tuple[Square, ...]
    """The terrain squares, at index 8 * x + y. `depths` is indexed the same way."""
    depths: tuple[tuple[float, ...] | None, ...]
    """How far a body wades below each quarter of a square, at index 2 * x + y. None on dry land."""
    outside: StaticSolids
    """Buildings' shells, objects and scenery."""
    furniture: StaticSolids
    rooms: Mapping[int, Room]
    _room_list: tuple[Room, ...]
    _room_boxes: Boxes

    def rooms_within(self, bounds: Bounds) -> list[Room]:
        return [self._room_list[row] for row in self._room_boxes.overlapping(bounds)] if self.rooms else []


_alive: WeakValueDictionary[tuple[Library, int], Block] = WeakValueDictionary()
_recent: deque[Block] = deque(maxlen=RECENT_BLOCKS)
_loading = threading.Lock()


def loaded_block(library: Library, landblock: int) -> Block | None:
    """Returns a block if it is already loaded, or None. It never waits."""
    return _alive.get((library, landblock))


def load_block(library: Library, landblock: int) -> Block | None:
    """Loads a block, or returns None where the files have no land. It can take a large part of a second."""
    if block := loaded_block(library, landblock):
        return block
    with _loading:  # Without the lock, characters that arrive together would each build it.
        block = loaded_block(library, landblock)
        if block is None and (land := load_landblock(library, landblock)):
            block = _alive[library, landblock] = _build(library, land)
            _recent.append(block)
        return block


def _build(library: Library, land: Landblock) -> Block:
    to_world = np.eye(4)
    to_world[:2, 3] = landblock_origin(land.id)
    cells = [cell for cell_id in land.cell_ids if (cell := load_cell(library, cell_id))]
    rooms = tuple(_room(library, cell, to_world) for cell in cells)
    shells = [Placement(each.model, each.frame) for each in land.buildings]
    heights, water = land.heights.ravel().tolist(), land.water
    places = list(product(range(8), repeat=2))
    return Block(
        land.id,
        land.is_dungeon,
        is_sea=bool(water.all()),
        squares=tuple(square_of(heights, 8 * (land.id >> 8) + x, 8 * (land.id & 0xFF) + y) for x, y in places),
        depths=tuple(_depths(water[x : x + 2, y : y + 2].ravel().tolist()) for x, y in places),
        outside=StaticSolids(_solids(library, [*shells, *land.objects, *land.scenery], to_world)),
        furniture=StaticSolids(_solids(library, (each for cell in cells for each in cell.objects), to_world)),
        rooms={room.id: room for room in rooms},
        _room_list=rooms,
        _room_boxes=Boxes([room.bounds for room in rooms]),
    )


def _solids(library: Library, placements: Iterable[Placement], to_world: Matrix) -> Iterator[Solid]:
    for placement in placements:
        model = load_model(library, placement.model)
        if model and model.extent:
            yield from model.posed(to_world @ placement.matrix)


def _room(library: Library, cell: Cell, to_world: Matrix) -> Room:
    corner = to_world[:3, 3]
    mesh = _structure_mesh(library, cell.record.environment, cell.record.structure)
    bounds = _bounds_of(corner + np.array([cell.low, cell.high]))
    openings = tuple(
        (each.leads_to, _bounds_of(corner + each.corners) if len(each.corners) else bounds) for each in cell.doorways
    )
    hull = Hull(mesh, to_world @ cell.matrix) if mesh else None
    return Room(cell.id, cell, float(corner[0]), float(corner[1]), bounds, hull, openings)


@lru_cache(2048)
def _structure_mesh(library: Library, environment: int, key: int) -> Mesh:
    structure = library.load(Environment, environment).structures[key]
    mesh = Mesh.of(structure.vertices, structure.physics)
    if not mesh.is_whole:
        library.report(f"Environment 0x{environment:08X} has physics polygons with no real vertices.")
    return mesh


def _bounds_of(points: NDArray[np.float64]) -> Bounds:
    return (*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


def _depths(corners_in_water: list[bool]) -> tuple[float, ...] | None:
    if not any(corners_in_water):
        return None
    wet = 0.9 if all(corners_in_water) else 0.45
    return tuple(wet if in_water else 0.1 for in_water in corners_in_water)
