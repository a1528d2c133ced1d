"""Rays from the screen into the world, and what they hit."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.coordinates import Vector

PICK_RANGE = 50.0

Floats = NDArray[np.float64]


class Ray(NamedTuple):
    origin: Vector
    direction: Vector
    """A unit vector, or zero for a ray that hits nothing."""

    @property
    def is_zero(self) -> bool:
        return sum(part * part for part in self.direction) < 1e-6


ZERO_RAY = Ray((0.0, 0.0, 0.0), (0.0, 0.0, 0.0))


def ray_through(pixel: tuple[float, float], viewport: tuple[float, float], world_to_clip: Floats) -> Ray:
    """The ray through a pixel, from the near plane. The matrix takes column vectors: `clip = world_to_clip @ point`."""
    if min(viewport) <= 0:
        return ZERO_RAY
    x, y = 2 * pixel[0] / viewport[0] - 1, 1 - 2 * pixel[1] / viewport[1]
    try:
        near, far = np.linalg.solve(world_to_clip, np.array([[x, x], [y, y], [-1.0, 1.0], [1.0, 1.0]])).T
    except np.linalg.LinAlgError:
        return ZERO_RAY
    if near[3] == 0 or far[3] == 0:
        return ZERO_RAY
    origin = near[:3] / near[3]
    along = far[:3] / far[3] - origin
    squared = float(along @ along)
    if not squared >= 1e-10:
        return ZERO_RAY
    return Ray(tuple(origin.tolist()), tuple((along / squared**0.5).tolist()))


def rows_near(ray: Ray, points: Floats, within: float) -> NDArray[np.intp]:
    """The indexes of the points that lie within a distance of the ray, up to the pick range."""
    offsets = points - ray.origin
    along = offsets @ ray.direction
    level_gap = np.einsum("ij,ij->i", offsets, offsets) - along * along <= within * within
    return np.flatnonzero(level_gap & (along > -within) & (along < PICK_RANGE + within))


def pick(ray: Ray, guids: NDArray[np.uint32], centres: Floats, radii: Floats, *, skip: int = 0) -> int | None:
    """The guid of the nearest sphere that the ray hits in range. A ray that starts inside one hits it on leaving."""
    if ray.is_zero or len(guids) == 0:
        return None
    offsets = centres - ray.origin
    along = offsets @ ray.direction
    half_chord_squared = radii * radii - np.einsum("ij,ij->i", offsets, offsets) + along * along
    crossed = np.flatnonzero((half_chord_squared >= 0) & (guids != 0) & (guids != skip))
    along, half_chord = along[crossed], np.sqrt(half_chord_squared[crossed])
    distances = np.where(along >= half_chord, along - half_chord, along + half_chord)
    hit = (distances >= 0) & (distances < PICK_RANGE)
    return int(guids[crossed[hit][distances[hit].argmin()]]) if hit.any() else None
