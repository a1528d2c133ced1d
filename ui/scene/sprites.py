"""Soft round patches: shadows on the ground, and glows that face the camera."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from resources.meshes import Floats
from ui.scene.camera import Viewpoint
from ui.scene.crowd import Bodies, Rows

SPRITE_VERTEX = np.dtype([("position", np.float32, 3), ("corner", np.float32, 2), ("color", np.float32, 4)])
"""The colour is added to the picture after its alpha has darkened it."""

_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)], float)
_LEVEL = np.eye(3)[:2]
_SHADOW = (0.0, 0.0, 0.0, 0.55)
_ABOVE_PAVING = 0.07
_LAMP = (0.5, 0.38, 0.16)
_SPARK = (0.85, 0.6, 1.0)
_SPARKS = 14


def sprites_of(
    bodies: Bodies, rows: Rows, grounded: NDArray[np.bool_], view: Viewpoint, origin: Floats
) -> NDArray[np.void]:
    traits, feet, presence = bodies.traits.take(rows), bodies.positions[rows] - origin, bodies.presence[rows]
    heights = traits["height"] * traits["scale"]
    floor = np.add(feet, (0, 0, _ABOVE_PAVING))
    middles = feet + np.outer(heights / 2, (0, 0, 1))
    lit, aura = traits["lit"][:, None], traits["aura"]
    light = np.zeros((len(rows), 4))
    light[:, :3] = np.where(aura.any(axis=1, keepdims=True), aura * (0.7 + 0.3 * lit), lit * _LAMP) * presence[:, None]
    standing, glowing = grounded[rows] & (traits["shadow"] > 0), light.any(axis=1)
    halos = 0.4 + 0.7 * heights[glowing]
    patches = [
        _patches(floor[standing], (traits["shadow"] * traits["scale"] * presence)[standing], _SHADOW, _LEVEL),
        _patches(floor[glowing], halos * 1.2, light[glowing] * 0.6, _LEVEL),
        _patches(middles[glowing], halos, light[glowing] * 0.8, view.axes[:2]),
    ]
    for row in np.flatnonzero(presence < 1):
        patches.append(_sparks(feet[row], heights[row], presence[row], view))
    return np.concatenate(patches)


def _sparks(feet: Floats, height: float, presence: float, view: Viewpoint) -> NDArray[np.void]:
    """A spiral around a body that is hiding or coming back."""
    shares = np.linspace(0, 1, _SPARKS)
    angles, radius = 15 * shares + 5 * presence, height * (0.5 - 0.3 * presence)
    offsets = np.column_stack(
        [radius * np.cos(angles), radius * np.sin(angles), height * (shares + 0.3 - 0.3 * presence)]
    )
    color = np.multiply((*_SPARK, 0.0), 1.6 * np.sin(np.pi * presence))
    return _patches(feet + offsets, np.full(_SPARKS, 0.2), color, view.axes[:2])


def _patches(centres: Floats, radii: Floats, colors: ArrayLike, axes: Floats) -> NDArray[np.void]:
    vertices = np.empty((len(centres), len(_CORNERS)), SPRITE_VERTEX)
    vertices["position"] = centres[:, None] + radii[:, None, None] * (_CORNERS @ axes)
    vertices["corner"], vertices["color"] = _CORNERS, np.reshape(colors, (-1, 1, 4))
    return vertices.ravel()
