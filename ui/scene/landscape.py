"""What the bodies stand among: known scenery, or a ground guessed from where they stand."""

from typing import NamedTuple, Protocol

import numpy as np

from physics.coordinates import CELL_SIZE, landblock_origin
from physics.ground import Terrain, inferred_heights, on_same_storey, splits_southwest_to_northeast
from resources.meshes import VERTEX, Floats, Mesh, face_normals, joined, mesh_of
from resources.scenery import Block, Column, Scenery
from resources.shapes import Form, Piece
from ui.scene.screens import NO_SCREENS, Screens

Shade = tuple[float, float, float]

_GRASS = (0.42, 0.58, 0.29)
_BULKY = 1.5
"""A decoration this large in every direction, such as a roof or a treetop, screens the view as a solid does."""
_SLENDER = 0.35
"""A solid that is less than this both ways, such as a post, does not."""

_GRID_STEP, _GRID_CELLS = 4.0, 40
_MOST_FOOTINGS = 48
_RESURVEYED_AFTER = (1.0, 1.0, 0.02)
"""Metres that a footing must move by, on some axis."""
_REDRAWN_AFTER = 0.02
"""Metres that the guessed ground must change by."""


class Weather(NamedTuple):
    zenith: Shade
    horizon: Shade
    """The fog's colour as well."""
    clouds: float
    visibility: float
    """Metres at which the fog hides everything."""


class Landscape(Protocol):
    weather: Weather
    screens: Screens
    origin: Floats
    """The mesh is placed from here."""
    mesh: Mesh

    def height(self, x: float, y: float) -> float | None: ...


class KnownLandscape:
    weather = Weather(zenith=(0.27, 0.5, 0.86), horizon=(0.8, 0.87, 0.92), clouds=1.0, visibility=230.0)

    def __init__(self, scenery: Scenery) -> None:
        self._terrain = Terrain(scenery.heights)
        self.origin = np.array([*landblock_origin(scenery.landblock), 0.0])
        solids = [_piece_of(solid) for solid in scenery.solids]
        built = mesh_of([*solids, *scenery.decorations])
        self.mesh = joined([built, terrain_mesh(scenery)])
        opaque = [
            *(piece for piece in solids if max(piece.size[:2]) > _SLENDER),
            *(piece for piece in scenery.decorations if min(piece.size) >= _BULKY),
        ]
        self.screens = Screens(
            np.array([piece.centre for piece in opaque]).reshape(-1, 3) + self.origin,
            np.array([piece.size for piece in opaque]).reshape(-1, 3) / 2,
            np.array([piece.heading for piece in opaque]),
        )
        self.heart = np.median((built if len(built.vertices) else self.mesh).vertices["position"], axis=0)
        """Where most is built, from the origin. Shadows are cast around it."""

    def height(self, x: float, y: float) -> float | None:
        surface = self._terrain.at(x, y)
        return surface[0] if surface else None


class InferredLandscape:
    """A sheet around the focus, through the feet of what stands on the same storey."""

    weather = Weather(zenith=(0.07, 0.1, 0.18), horizon=(0.25, 0.31, 0.41), clouds=0.0, visibility=130.0)
    screens = NO_SCREENS
    radius = _GRID_STEP * (_GRID_CELLS / 2 - 1)

    def __init__(self) -> None:
        self.origin = np.zeros(3)
        self.mesh = joined([])
        self._footing = np.empty((0, 3))
        self._heights = np.full(len(_GRID), np.inf)

    def survey(self, footing: Floats, focus: Floats) -> None:
        footing = on_same_storey(footing, (focus[0], focus[1], focus[2]))
        nearest = np.sort(np.argsort(np.linalg.norm(footing - focus, axis=1))[:_MOST_FOOTINGS])
        footing = np.vstack([footing[nearest], focus])
        origin = np.array([*np.round(focus[:2] / _GRID_STEP) * _GRID_STEP, 0.0])
        if footing.shape == self._footing.shape and (np.abs(footing - self._footing) < _RESURVEYED_AFTER).all():
            return
        self._footing = footing
        heights = inferred_heights(footing, _GRID + origin[:2])
        if np.array_equal(origin, self.origin) and np.abs(heights - self._heights).max() < _REDRAWN_AFTER:
            return
        self.origin, self._heights = origin, heights
        eastward, northward = np.gradient(heights.reshape(_GRID_CELLS + 1, -1), _GRID_STEP)
        vertices = np.zeros(len(_GRID), VERTEX)
        vertices["position"] = np.column_stack([_GRID, heights])
        vertices["normal"] = np.column_stack([-eastward.ravel(), -northward.ravel(), np.ones(len(_GRID))])
        self.mesh = Mesh(vertices, _GRID_INDICES)

    def height(self, x: float, y: float) -> float | None:
        return float(inferred_heights(self._footing, np.array([[x, y]]))[0]) if len(self._footing) else None


def terrain_mesh(scenery: Scenery) -> Mesh:
    """The very triangles that bodies walk on, from the corner of the scenery's landblock."""
    corners = []
    for landblock, heights in scenery.heights.items():
        first_column, first_row = 8 * (landblock >> 8), 8 * (landblock & 0xFF)
        for x, y in np.ndindex(8, 8):
            rising = splits_southwest_to_northeast(first_column + x, first_row + y)
            corners += [
                ((first_column + x + east) * CELL_SIZE, (first_row + y + north) * CELL_SIZE, heights[at])
                for east, north in (_RISING if rising else _FALLING)
                for at in [9 * (x + east) + y + north]
            ]
    positions = np.array(corners).reshape(-1, 3) - (*landblock_origin(scenery.landblock), 0.0)
    vertices = np.zeros(len(positions), VERTEX)
    vertices["position"], vertices["normal"] = positions, face_normals(positions.reshape(-1, 3, 3)).repeat(3, axis=0)
    vertices["color"], vertices["varied"] = _GRASS, 1
    return Mesh(vertices, np.arange(len(positions), dtype=np.uint32))


def _piece_of(solid: Block | Column) -> Piece:
    centre = (solid.x, solid.y, solid.z + solid.height / 2)
    if isinstance(solid, Block):
        return Piece(Form.BOX, centre, (solid.width, solid.depth, solid.height), solid.color, solid.heading)
    return Piece(Form.CYLINDER, centre, (2 * solid.radius, 2 * solid.radius, solid.height), solid.color)


_RISING = ((0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1))
_FALLING = ((0, 0), (1, 0), (0, 1), (1, 0), (1, 1), (0, 1))
"""A cell's two triangles, by which diagonal cuts it."""

_GRID = (np.indices((_GRID_CELLS + 1, _GRID_CELLS + 1)).reshape(2, -1).T - _GRID_CELLS / 2) * _GRID_STEP
_GRID_INDICES = np.array(
    [
        (x + east) * (_GRID_CELLS + 1) + y + north
        for x, y in np.ndindex(_GRID_CELLS, _GRID_CELLS)
        for east, north in _RISING
    ],
    np.uint32,
)
