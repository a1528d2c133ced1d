"""Builds wireframe shapes as line segments: arrays of n x 2 x 3, in metres."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ui.scene.sketch import Note, Sketch

Lines = NDArray[np.float64]
Color = tuple[int, int, int, int]

_SIDES = 24
_ANGLES = np.linspace(0, 2 * np.pi, _SIDES + 1)
_UP = np.array([0.0, 0.0, 1.0])


def polyline(points: ArrayLike) -> Lines:
    corners = np.asarray(points, float).reshape(-1, 3)
    return np.stack([corners[:-1], corners[1:]], axis=1)


_RING = polyline(np.stack([np.cos(_ANGLES), np.sin(_ANGLES), np.zeros_like(_ANGLES)], axis=1))
_SPHERE = np.concatenate([_RING, _RING[..., [0, 2, 1]], _RING[..., [2, 0, 1]]])
_POSTS = np.stack([_RING[::4, 0], _RING[::4, 0] + _UP], axis=1)
_CYLINDER = np.concatenate([_RING, _RING + _UP, _POSTS])
_CROSS = np.stack([-np.eye(3), np.eye(3)], axis=1)
_ignore_invalid = np.errstate(invalid="ignore")
"""Silences NumPy's warning for an infinite radius, whose lines `Drawing.sketch` leaves out."""


def rings(rows: ArrayLike) -> Lines:
    """Returns horizontal circles. Each row is x, y, z and a radius, as for `spheres` and `crosses`."""
    return _instances(_RING, rows)


def spheres(rows: ArrayLike) -> Lines:
    return _instances(_SPHERE, rows)


def crosses(rows: ArrayLike) -> Lines:
    return _instances(_CROSS, rows)


@_ignore_invalid
def cylinders(rows: ArrayLike) -> Lines:
    """Returns upright cylinders. Each row is x, y and z of the base, the radius and the height."""
    table = np.asarray(rows, float).reshape(-1, 1, 1, 5)
    return np.reshape(_CYLINDER * table[..., [3, 3, 4]] + table[..., :3], (-1, 2, 3))


@_ignore_invalid
def _instances(shape: Lines, rows: ArrayLike) -> Lines:
    table = np.asarray(rows, float).reshape(-1, 1, 1, 4)
    return np.reshape(shape * table[..., 3:] + table[..., :3], (-1, 2, 3))


class Drawing:
    def __init__(self) -> None:
        self._strokes: list[tuple[Lines, Color]] = [(np.zeros((0, 2, 3)), (0, 0, 0, 0))]
        self._notes: list[Note] = []

    def add(self, color: Color, *shapes: Lines) -> None:
        self._strokes += ((lines, color) for lines in shapes)

    def note(self, color: Color, text: str, point: ArrayLike) -> None:
        x, y, z = np.asarray(point, float).tolist()
        self._notes.append(Note(text, (x, y, z), color[:3]))

    def sketch(self) -> Sketch:
        """Returns the lines and notes for the scene, without lines that a bad value from the server made non-finite."""
        lines = np.concatenate([lines for lines, _ in self._strokes])
        colors = np.array([color for _, color in self._strokes], np.uint8)
        colors = colors.repeat([len(lines) for lines, _ in self._strokes], axis=0)
        finite = np.isfinite(lines).all(axis=(1, 2))
        return Sketch(lines[finite], colors[finite], tuple(self._notes))
