"""Debug drawing: coloured lines and text notes that any part of the window can add to the scene."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ui.scene.assets.geometry import VERTEX, Floats
from ui.scene.indicator import Color


class Note(NamedTuple):
    text: str
    point: tuple[float, float, float]
    color: Color


class Sketch(NamedTuple):
    lines: Floats
    """The lines' end points, n x 2 x 3, in world coordinates. A line is dimmer where something hides it."""
    colors: NDArray[np.uint8]
    """The RGBA colour of each line, n x 4."""
    notes: tuple[Note, ...] = ()


def vertices_of(sketches: Collection[Sketch], origin: Floats) -> NDArray[np.void]:
    if not sketches:
        return np.empty(0, VERTEX)
    lines = np.concatenate([np.reshape(sketch.lines, (-1, 2, 3)) for sketch in sketches])
    vertices = np.zeros((len(lines), 2), VERTEX)
    vertices["position"] = lines - origin
    vertices["color"] = np.concatenate([np.reshape(sketch.colors, (-1, 1, 4)) for sketch in sketches])
    return vertices.ravel()
