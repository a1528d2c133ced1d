"""Sweeps a small sphere along a line, as for the camera. It is safe on any thread, and loads no landblock."""

import math

from physics.collision.land import Land, LoadedLand
from physics.collision.obstacles import Bounds, Obstacle, around, overlapping
from physics.collision.surroundings import Surroundings, survey
from physics.coordinates import Vector, is_indoors, outdoor_cell
from resources.library import Library

MAX_LENGTH = 200.0
"""Only this many metres of a line are tested."""

_SEGMENT_LENGTH = 8.0
"""Metres of a line for which obstacles are collected at once."""
_SHORTEST_STRIDE = 0.1
_BISECTIONS = 5


def cell_holding(library: Library, point: Vector) -> int:
    """The cell that contains a point: a room of a building if there is one, otherwise the outdoor cell."""
    blocks = LoadedLand(library).blocks_near(around(point, 0.0))
    rooms = (room for block in blocks for room in block.building_rooms_within(around(point, 0.0)))
    return next((room.id for room in rooms if room.holds(*point)), outdoor_cell(point[0], point[1]))


def sweep(library: Library, cell: int, start: Vector, end: Vector, radius: float) -> tuple[float, int]:
    """Returns the fraction of the line that a sphere can travel, and the cell where it stops. Entities are ignored."""
    land, length = LoadedLand(library), math.dist(start, end)
    if not 0 < length < math.inf:
        return 1.0, cell
    segments = math.ceil(min(length, MAX_LENGTH) / _SEGMENT_LENGTH)
    share = min(1.0, MAX_LENGTH / length) / segments
    for number in range(segments):
        near, far = _lerp(start, end, number * share), _lerp(start, end, (number + 1) * share)
        reached, cell = _sweep_segment(land, cell, near, far, radius)
        if reached < 1:
            return (number + reached) * share, cell
    return 1.0, cell


def _sweep_segment(land: Land, cell: int, start: Vector, end: Vector, radius: float) -> tuple[float, int]:
    near = survey(land, cell, start, _spanning(start, end, radius), trust_cell=False)
    cell = near.cell_at(start, cell, sees_outside=False)
    strides = math.ceil(math.dist(start, end) / max(radius, _SHORTEST_STRIDE))
    if not (near.rooms or near.outside or is_indoors(cell)) and _clears_the_ground(land, start, end, strides, radius):
        return 1.0, outdoor_cell(end[0], end[1])

    def is_blocked(to: Vector) -> bool:
        return _collides(obstacles, here, to, radius) or (sees_outside and _hits_ground(land, near, here, to, radius))

    here = start
    for stride in range(strides):
        free, blocked = stride / strides, (stride + 1) / strides
        there = _lerp(start, end, blocked)
        bounds = _spanning(here, there, radius)
        sees_outside = near.sees_outside(cell, bounds)
        obstacles = overlapping(near.inside, bounds) + (overlapping(near.outside, bounds) if sees_outside else [])
        if is_blocked(there):
            for _ in range(_BISECTIONS):
                if is_blocked(_lerp(start, end, (free + blocked) / 2)):
                    blocked = (free + blocked) / 2
                else:
                    free = (free + blocked) / 2
            return free, near.cell_at(_lerp(start, end, free), cell, sees_outside=sees_outside)
        here, cell = there, near.cell_at(there, cell, sees_outside=sees_outside)
    return 1.0, cell


def _collides(obstacles: list[Obstacle], here: Vector, there: Vector, radius: float) -> bool:
    """Whether the move runs into an obstacle. A sphere that starts overlapping one may move away from it."""
    return any(
        (gap := each.gap(there, radius, here)[0]) < radius and gap < each.gap(here, radius, here)[0] - 1e-9
        for each in obstacles
    )


def _clears_the_ground(land: Land, start: Vector, end: Vector, strides: int, radius: float) -> bool:
    points = (_lerp(start, end, (stride + 1) / strides) for stride in range(strides))
    return all((ground := land.height_at(x, y)) is None or z - ground >= radius for x, y, z in points)


def _hits_ground(land: Land, near: Surroundings, here: Vector, there: Vector, radius: float) -> bool:
    ground = land.height_at(there[0], there[1])
    if ground is None or there[2] - ground >= radius or near.room_at(there):
        return False
    return there[2] - ground < here[2] - (land.height_at(here[0], here[1]) or ground)


def _lerp(a: Vector, b: Vector, share: float) -> Vector:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


def _spanning(a: Vector, b: Vector, margin: float) -> Bounds:
    (ax, ay, az), (bx, by, bz) = a, b
    west, east = (ax, bx) if ax < bx else (bx, ax)
    south, north = (ay, by) if ay < by else (by, ay)
    bottom, top = (az, bz) if az < bz else (bz, az)
    return west - margin, south - margin, bottom - margin, east + margin, north + margin, top + margin
