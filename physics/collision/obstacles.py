"""The three things that a sphere can meet or rest on: a polygon, an upright cylinder and another sphere.

All are in the world frame and never change. This is scalar code on purpose: numpy is slower for so few at a time.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise

from physics.collision.slopes import WALKABLE_NORMAL_Z
from physics.coordinates import Vector

Bounds = tuple[float, float, float, float, float, float]
"""West, south, bottom, east, north, top."""

Gap = tuple[float, float, float, float]
"""A point's distance from an obstacle, negative inside it, and the unit vector that points away from it."""

NO_FLOOR = -math.inf
FAR: Gap = (math.inf, 0.0, 0.0, 0.0)

_WALKABLE_SINE = math.sqrt(1 - WALKABLE_NORMAL_Z**2)


class Obstacle(ABC):
    __slots__ = ("bounds", "guid")
    shared_by_copies = True

    bounds: Bounds
    guid: int
    """The guid of its entity, or 0 for scenery."""

    @abstractmethod
    def gap(self, point: Vector, radius: float, start: Vector) -> Gap:
        """The gap to the centre of a sphere that moved from `start`. One of `radius` or more may be given as `FAR`."""

    @abstractmethod
    def floor(self, x: float, y: float, radius: float) -> float:
        """The height of the underside of a sphere that rests on it there, or `NO_FLOOR`."""

    @abstractmethod
    def level_gap(self, x: float, y: float) -> tuple[float, float, float]:
        """A point's horizontal distance from the walkable part, and the direction (east, north) away from it."""


class Face(Obstacle):
    """A convex polygon. It blocks only from the front, which is the side from which its corners run anticlockwise."""

    __slots__ = ("_edges", "_offset", "corners", "normal")

    def __init__(self, corners: Sequence[Vector], guid: int = 0) -> None:
        self.corners, self.guid = corners, guid
        xs, ys, zs = zip(*corners, strict=True)
        self.bounds = (min(xs), min(ys), min(zs), max(xs), max(ys), max(zs))
        nx, ny, nz = self.normal = _normal_of(corners)
        self._offset = (nx * sum(xs) + ny * sum(ys) + nz * sum(zs)) / len(corners)
        self._edges = []
        for (ax, ay, az), (bx, by, bz) in zip(corners, (*corners[1:], corners[0]), strict=True):
            ex, ey, ez = bx - ax, by - ay, bz - az
            if squared := ex * ex + ey * ey + ez * ez:
                outward = (ey * nz - ez * ny, ez * nx - ex * nz, ex * ny - ey * nx)
                self._edges.append((ax, ay, az, ex, ey, ez, squared, *outward))

    def gap(self, point: Vector, radius: float, start: Vector) -> Gap:
        x, y, z = point
        nx, ny, nz = self.normal
        height = nx * x + ny * y + nz * z - self._offset
        if height >= radius or nx * start[0] + ny * start[1] + nz * start[2] <= self._offset:
            return FAR
        nearest = FAR
        for ax, ay, az, ex, ey, ez, squared, ox, oy, oz in self._edges:
            dx, dy, dz = x - ax, y - ay, z - az
            if dx * ox + dy * oy + dz * oz > 0:
                share = (dx * ex + dy * ey + dz * ez) / squared
                share = 0.0 if share < 0 else 1.0 if share > 1 else share
                dx, dy, dz = dx - ex * share, dy - ey * share, dz - ez * share
                distance = math.hypot(dx, dy, dz)
                if 0 < distance < nearest[0]:
                    nearest = (distance, dx / distance, dy / distance, dz / distance)
        return (height, nx, ny, nz) if nearest is FAR else nearest

    def floor(self, x: float, y: float, radius: float) -> float:
        nx, ny, nz = self.normal
        if nz < WALKABLE_NORMAL_Z or self.level_gap(x, y)[0] >= radius:
            return NO_FLOOR
        return min((self._offset - nx * x - ny * y + radius) / nz - radius, self.bounds[5])

    def level_gap(self, x: float, y: float) -> tuple[float, float, float]:
        nearest = (0.0, 0.0, 0.0)
        for ax, ay, _, ex, ey, _, _, _, _, _ in self._edges:
            dx, dy = x - ax, y - ay
            if dx * ey > dy * ex:
                share = (dx * ex + dy * ey) / (ex * ex + ey * ey)
                share = 0.0 if share < 0 else 1.0 if share > 1 else share
                dx, dy = dx - ex * share, dy - ey * share
                distance = math.hypot(dx, dy)
                if distance and (distance < nearest[0] or not nearest[0]):
                    nearest = (distance, dx / distance, dy / distance)
        return nearest


class CylinderObstacle(Obstacle):
    """An upright cylinder. As on the server, a sphere collides with it as if the sphere were a cylinder too."""

    __slots__ = ("height", "is_standable", "radius", "x", "y", "z")

    def __init__(self, base: Vector, radius: float, height: float, guid: int = 0, *, is_standable: bool = True) -> None:
        x, y, z = self.x, self.y, self.z = base
        self.radius, self.height, self.guid, self.is_standable = radius, height, guid, is_standable
        self.bounds = (x - radius, y - radius, z, x + radius, y + radius, z + height)

    def gap(self, point: Vector, radius: float, start: Vector) -> Gap:
        level_gap, east, north = self.level_gap(point[0], point[1])
        below, above = self.z - point[2], point[2] - self.z - self.height
        if max(below, above) >= radius:
            return FAR
        if not self.is_standable or level_gap >= max(below, above):
            return level_gap, east, north, 0.0
        return (below, 0.0, 0.0, -1.0) if below > above else (above, 0.0, 0.0, 1.0)

    def floor(self, x: float, y: float, radius: float) -> float:
        return self.z + self.height if self.is_standable and self.level_gap(x, y)[0] < radius else NO_FLOOR

    def level_gap(self, x: float, y: float) -> tuple[float, float, float]:
        return _gap_to_disc(x - self.x, y - self.y, self.radius)


class SphereObstacle(Obstacle):
    __slots__ = ("centre", "is_standable", "radius")

    def __init__(self, centre: Vector, radius: float, guid: int = 0, *, is_standable: bool = True) -> None:
        x, y, z = self.centre = centre
        self.radius, self.guid, self.is_standable = radius, guid, is_standable
        self.bounds = (x - radius, y - radius, z - radius, x + radius, y + radius, z + radius)

    def gap(self, point: Vector, radius: float, start: Vector) -> Gap:
        dx, dy, dz = point[0] - self.centre[0], point[1] - self.centre[1], point[2] - self.centre[2]
        distance = math.hypot(dx, dy, dz)
        return (distance - self.radius, dx / distance, dy / distance, dz / distance) if distance else FAR

    def floor(self, x: float, y: float, radius: float) -> float:
        apart, level_gap = self.radius + radius, math.hypot(x - self.centre[0], y - self.centre[1])
        if not self.is_standable or level_gap >= apart * _WALKABLE_SINE:
            return NO_FLOOR
        return self.centre[2] + math.sqrt(apart * apart - level_gap * level_gap) - radius

    def level_gap(self, x: float, y: float) -> tuple[float, float, float]:
        return _gap_to_disc(x - self.centre[0], y - self.centre[1], self.radius * _WALKABLE_SINE)


def overlap(a: Bounds, b: Bounds) -> bool:
    return a[0] <= b[3] and b[0] <= a[3] and a[1] <= b[4] and b[1] <= a[4] and a[2] <= b[5] and b[2] <= a[5]


def around(point: Vector, reach: float) -> Bounds:
    x, y, z = point
    return x - reach, y - reach, z - reach, x + reach, y + reach, z + reach


def overlapping(obstacles: Sequence[Obstacle], bounds: Bounds) -> list[Obstacle]:
    west, south, bottom, east, north, top = bounds
    return [
        each
        for each in obstacles
        if (box := each.bounds)[0] <= east
        and box[3] >= west
        and box[1] <= north
        and box[4] >= south
        and box[2] <= top
        and box[5] >= bottom
    ]


def _gap_to_disc(east: float, north: float, radius: float) -> tuple[float, float, float]:
    distance = math.hypot(east, north)
    return (distance - radius, east / distance, north / distance) if distance else (-radius, 0.0, 0.0)


def _normal_of(corners: Sequence[Vector]) -> Vector:
    """A polygon's unit normal. It is zero for a polygon with no area, which then blocks from neither side."""
    x, y, z = corners[0]
    spokes = [(cx - x, cy - y, cz - z) for cx, cy, cz in corners[1:]]
    nx = ny = nz = 0.0
    for (ax, ay, az), (bx, by, bz) in pairwise(spokes):
        nx, ny, nz = nx + ay * bz - az * by, ny + az * bx - ax * bz, nz + ax * by - ay * bx
    length = math.hypot(nx, ny, nz)
    return (nx / length, ny / length, nz / length) if length > 1e-9 else (0.0, 0.0, 0.0)
