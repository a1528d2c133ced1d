"""Guesses the ground where there is no game data, as a grid through the feet of nearby entities."""

import math

import numpy as np
from numpy.typing import NDArray

from physics.collision.ground import inferred_heights, on_same_storey
from ui.scene.assets.geometry import VERTEX, Floats, pack_normals

_STEP, _CELLS = 4.0, 40
RADIUS = _STEP * (_CELLS / 2 - 1)

_MAX_FEET = 48
_UPDATE_AFTER = (1.0, 1.0, 0.02)
"""The ground is guessed again when some entity has moved this many metres on an axis."""
_REDRAWN_AFTER = 0.02
"""The triangles are rebuilt when some height has changed by this many metres."""
_SAMPLES = np.linspace(0, 1, 9)

_GRID = (np.indices((_CELLS + 1, _CELLS + 1)).reshape(2, -1).T - _CELLS / 2) * _STEP
_SQUARES = np.arange(len(_GRID)).reshape(_CELLS + 1, -1)[:-1, :-1].reshape(-1, 1)
_CORNERS = (_SQUARES + np.array([0, _CELLS + 1, _CELLS + 2, 0, _CELLS + 2, 1])).ravel()


class GuessedGround:
    def __init__(self) -> None:
        self.centre = np.zeros(3)
        self.vertices: NDArray[np.void] = np.empty(0, VERTEX)
        """The grid's triangles, relative to `centre`."""
        self._feet = np.empty((0, 3))
        self._heights = np.full(len(_GRID), np.inf)

    def update(self, feet: Floats, focus: Floats) -> None:
        """Fits the grid around `focus` to the positions in `feet` that are on the same storey."""
        feet = on_same_storey(feet, (focus[0], focus[1], focus[2]))
        nearest = np.sort(np.argsort(np.linalg.norm(feet - focus, axis=1))[:_MAX_FEET])
        feet = np.vstack([feet[nearest], focus])
        centre = np.array([*np.round(focus[:2] / _STEP) * _STEP, 0.0])
        if feet.shape == self._feet.shape and (np.abs(feet - self._feet) < _UPDATE_AFTER).all():
            return
        self._feet = feet
        heights = inferred_heights(feet, _GRID + centre[:2])
        if np.array_equal(centre, self.centre) and np.abs(heights - self._heights).max() < _REDRAWN_AFTER:
            return
        self.centre, self._heights = centre, heights
        slopes = [slope.ravel() for slope in np.gradient(-heights.reshape(_CELLS + 1, -1), _STEP)]
        vertices = np.zeros(len(_GRID), VERTEX)
        vertices["position"] = np.column_stack([_GRID, heights])
        vertices["normal"][:, :3] = pack_normals(np.column_stack([*slopes, np.ones(len(_GRID))]))
        self.vertices = vertices.take(_CORNERS)

    def heights(self, points: Floats) -> Floats:
        return inferred_heights(self._feet, points[:, :2])

    def clearance(self, start: Floats, end: Floats, margin: float) -> float:
        """Returns how far along a line segment, from 0 to 1, it first comes within `margin` of the ground."""
        points, before = start + np.outer(_SAMPLES, end - start), math.inf
        for index, above in enumerate((points[:, 2] - self.heights(points) - margin).tolist()):
            if above < 0 < before < math.inf:
                return float((index - above / (above - before)) / (len(points) - 1))
            before = above
        return 1.0
