"""Collections of obstacles, and the broad-phase search for those near a point.

The search uses bounding boxes, not the files' BSP trees: one numpy comparison beats walking a tree in Python.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from physics.collision.obstacles import Bounds, Face, Obstacle
from resources.dat.arrays import frozen
from resources.dat.meshes import Shape, Vertices
from resources.world.cells import corner_rows
from resources.world.placements import MAX_COORDINATE, Matrix, transformed

_LOWER_THEN_UPPER = np.array([1.0, 1.0, 1.0, -1.0, -1.0, -1.0])


class Boxes:
    __slots__ = ("_columns",)

    def __init__(self, bounds: Sequence[Bounds] | NDArray[np.float64]) -> None:
        # With the upper corners negated, all six tests for overlap run the same way.
        self._columns = frozen((np.reshape(bounds, (-1, 6)) * _LOWER_THEN_UPPER).T)

    def overlapping(self, bounds: Bounds) -> list[int]:
        west, south, bottom, east, north, top = bounds
        limits = np.array([east, north, top, -west, -south, -bottom])[:, None]
        rows: list[int] = np.logical_and.reduce(self._columns <= limits).nonzero()[0].tolist()
        return rows


@dataclass(frozen=True, slots=True, eq=False)
class Mesh:
    """A model's or a cell's physics polygons, in its own space."""

    corners: NDArray[np.float64]
    """The vertices of all the polygons, one polygon after another."""
    starts: tuple[int, ...]
    """The index in `corners` at which each polygon starts, and lastly the end of the final one."""
    is_whole: bool
    """False if some polygons were dropped because they refer to missing or invalid vertices."""

    @classmethod
    def of(cls, vertices: Vertices, physics: Shape) -> "Mesh":
        """Builds a mesh from the polygons in the physics BSP tree. Other polygons do not collide."""
        in_tree = set(physics.tree.polygons.values.tolist())
        is_real = (np.abs(vertices.positions).max(axis=1, initial=0.0) < MAX_COORDINATE).tolist()
        valid = [
            (key, rows) for key, rows in corner_rows(vertices, physics.polygons) if all(is_real[row] for row in rows)
        ]
        polygons = [rows for key, rows in valid if key in in_tree and len(rows) >= 3]
        corners = frozen(vertices.positions[[row for rows in polygons for row in rows]], np.float64)
        return cls(corners, tuple(accumulate(map(len, polygons), initial=0)), len(valid) == len(physics.polygons.keys))

    def __len__(self) -> int:
        return len(self.starts) - 1


class Hull:
    """A non-empty mesh placed in the world. Most faces are never touched, so each is built on first use."""

    __slots__ = ("_boxes", "_faces", "_guid", "_matrix", "_mesh", "bounds")
    shared_by_copies = True

    def __init__(self, mesh: Mesh, matrix: Matrix, guid: int = 0) -> None:
        self._mesh, self._matrix, self._guid = mesh, matrix, guid
        corners = transformed(matrix, mesh.corners)
        self.bounds: Bounds = (*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
        self._boxes: Boxes | None = None
        self._faces: dict[int, Face] = {}

    def within(self, bounds: Bounds) -> list[Obstacle]:
        if self._boxes is None:
            corners, starts = transformed(self._matrix, self._mesh.corners), self._mesh.starts[:-1]
            self._boxes = Boxes(np.hstack([np.minimum.reduceat(corners, starts), np.maximum.reduceat(corners, starts)]))
        return [self._faces.get(row) or self._face(row) for row in self._boxes.overlapping(bounds)]

    def _face(self, row: int) -> Face:
        start, end = self._mesh.starts[row : row + 2]
        corners = transformed(self._matrix, self._mesh.corners[start:end]).tolist()
        return self._faces.setdefault(row, Face([tuple(corner) for corner in corners], self._guid))


Solid = Hull | Obstacle


def obstacles_within(solids: Iterable[Solid], bounds: Bounds) -> list[Obstacle]:
    found: list[Obstacle] = []
    for solid in solids:
        if isinstance(solid, Hull):
            found += solid.within(bounds)
        else:
            found.append(solid)
    return found


class StaticSolids:
    """Solids that never move, indexed by their bounding boxes."""

    __slots__ = ("_boxes", "solids")

    def __init__(self, solids: Iterable[Solid]) -> None:
        self.solids = tuple(solids)
        self._boxes = Boxes([solid.bounds for solid in self.solids])

    def within(self, bounds: Bounds) -> list[Obstacle]:
        if not self.solids:
            return []
        return obstacles_within([self.solids[row] for row in self._boxes.overlapping(bounds)], bounds)
