"""Indoor cells made ready for collision, in the world frame. Each is built on first use, as a dungeon has thousands."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from physics.collision.hulls import Hull, Mesh, Solid, StaticSolids
from physics.collision.obstacles import Bounds, overlap
from physics.collision.shapes import load_model
from physics.coordinates import EPSILON, landblock_origin
from resources.dat.interiors import Environment
from resources.library import Library
from resources.world import Cell, Placement, load_cell
from resources.world.cells import objects_in
from resources.world.placements import Matrix

CACHED_ROOMS = 2048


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


@lru_cache(CACHED_ROOMS)
def load_room(library: Library, cell_id: int) -> Room | None:
    """Returns a room, or None if its cell is missing or damaged."""
    cell = load_cell(library, cell_id)
    if cell is None:
        return None
    to_world = _to_world(cell_id >> 16)
    corner = to_world[:3, 3]
    mesh = _structure_mesh(library, cell.record.environment, cell.record.structure)
    bounds = _bounds_of(corner + np.array([cell.low, cell.high]))
    openings = tuple(
        (each.leads_to, _bounds_of(corner + each.corners) if len(each.corners) else bounds) for each in cell.doorways
    )
    hull = Hull(mesh, to_world @ cell.matrix) if mesh else None
    return Room(cell.id, cell, float(corner[0]), float(corner[1]), bounds, hull, openings)


@lru_cache(CACHED_ROOMS)
def furniture_in(library: Library, room: Room, cell_ids: range) -> StaticSolids:
    """Returns a room's own furniture, and that of its neighbours among `cell_ids` which reaches into it."""
    others = (each for cell in room.cell.neighbours if cell in cell_ids for each in furniture_of(library, cell))
    return StaticSolids(
        [*furniture_of(library, room.id), *(each for each in others if overlap(each.bounds, room.bounds))]
    )


@lru_cache(2 * CACHED_ROOMS)
def furniture_of(library: Library, cell_id: int) -> tuple[Solid, ...]:
    """Returns the furniture that a cell's record lists."""
    return tuple(solids_of(library, objects_in(library, cell_id), cell_id >> 16))


def solids_of(library: Library, placements: Iterable[Placement], landblock: int) -> Iterator[Solid]:
    for placement in placements:
        model = load_model(library, placement.model)
        if model and model.extent:
            yield from model.posed(_to_world(landblock) @ placement.matrix)


def _to_world(landblock: int) -> Matrix:
    matrix = np.eye(4)
    matrix[:2, 3] = landblock_origin(landblock)
    return matrix


@lru_cache(2048)
def _structure_mesh(library: Library, environment: int, key: int) -> Mesh:
    structure = library.load(Environment, environment).structures[key]
    mesh = Mesh.of(structure.vertices, structure.physics)
    if not mesh.is_whole:
        library.report(f"Environment 0x{environment:08X} has physics polygons with no real vertices.")
    return mesh


def _bounds_of(points: NDArray[np.float64]) -> Bounds:
    return (*points.min(axis=0).tolist(), *points.max(axis=0).tolist())
