"""Occlusion tests: the walls that hide name labels, and the shut doors that stop the camera."""

import math

import numpy as np
from numpy.typing import NDArray

from physics.coordinates import landblock_origin
from ui.scene.assets.geometry import Floats
from ui.scene.entities.bodies import Bodies
from ui.scene.terrain.streaming import Streamer, Tier

_REGATHER_AFTER = 8.0
_THINNEST_DOOR, _WIDEST_DOOR = 0.05, 3.0


class Walls:
    """The triangles of the buildings and cells near a point."""

    def __init__(self, streamer: Streamer, reach: float) -> None:
        self._streamer, self._reach = streamer, reach
        self._version, self._centre = -1, np.zeros(3)
        self._planes = np.empty((0, 4, 4), np.float32)
        self._lows = self._highs = np.empty((3, 0))

    def occluded(self, focus: Floats, eye: Floats, points: Floats, *, outdoors: bool) -> NDArray[np.bool_]:
        """Returns which points have the front of a wall between them and the eye.

        From `outdoors` a wall's back counts too, since a cellar shows only backs to the world above.
        """
        if self._version != self._streamer.version or math.dist(focus, self._centre) > _REGATHER_AFTER:
            self._gather(focus)
        ends = np.ones((len(points) + 1, 4), np.float32)
        ends[0, :3], ends[1:, :3] = eye - self._centre, points - self._centre
        low, high = ends.min(axis=0)[:3, None], ends.max(axis=0)[:3, None]
        planes = self._planes[((self._lows <= high) & (self._highs >= low)).all(axis=0)]
        if not len(planes):
            return np.zeros(len(points), bool)
        heights = (ends @ planes.reshape(-1, 4).T).reshape(len(ends), -1, 4).transpose(2, 0, 1)
        starts, stops = heights[:, :1], heights[:, 1:]
        side = np.sign(starts[0]) if outdoors else 1
        start, stop = starts[0] * side, stops[0] * side
        crossed = (start > 0) & (stop < 0)
        # The line hits the triangle if it meets the wall's plane inside all three edge planes.
        hidden: NDArray[np.bool_] = (crossed & (start * stops[1:] >= stop * starts[1:]).all(axis=0)).any(axis=1)
        return hidden

    def _gather(self, focus: Floats) -> None:
        """Stores each nearby triangle as four planes: its own, and one through each edge that faces inward."""
        self._version, self._centre = self._streamer.version, focus.copy()
        reach, near = self._reach + _REGATHER_AFTER, [np.empty((0, 3, 3))]
        for landblock, prepared, _ in self._streamer.ready(Tier.INDOORS):
            if prepared.rooms and len(walls := prepared.rooms.walls):
                here = focus - (*landblock_origin(landblock), 0)
                within = np.abs(walls[:, 0] - here).max(axis=1) < reach
                near.append(walls[within] - here)
        corners = np.concatenate(near)
        self._lows, self._highs = corners.min(axis=1).T.copy(), corners.max(axis=1).T.copy()
        edges = np.roll(corners, -1, axis=1) - corners
        normals = np.cross(edges[:, :1], edges[:, 1:2])
        facing = np.concatenate([normals, np.cross(normals, edges)], axis=1)
        offsets = -np.einsum("nij,nij->ni", facing, corners[:, [0, 0, 1, 2]])
        self._planes = np.dstack([facing, offsets]).astype(np.float32)


def clearance_of_doors(bodies: Bodies, start: Floats, end: Floats, margin: float) -> float:
    """Returns how far along a line segment, from 0 to 1, it hits a shut door's box. One around `start` is ignored."""
    doors = (bodies.shut_door & bodies.placed & bodies.drawn).nonzero()[0]
    positions, reach = bodies.position[doors], math.dist(start, end) + _WIDEST_DOOR
    if not any(math.dist(start, position) < reach for position in positions.tolist()):
        return 1.0
    angles, scale = np.radians(bodies.heading[doors]), bodies.scale[doors, None]
    sin, cos, low, high = np.sin(angles), np.cos(angles), bodies.low[doors] * scale, bodies.high[doors] * scale
    middles, halves = (low + high) / 2, np.maximum((high - low) / 2, _THINNEST_DOOR)

    def in_box_axes(point: Floats) -> Floats:
        x, y, z = (point - positions).T
        return np.asarray(np.column_stack([x * cos - y * sin, x * sin + y * cos, z]) - middles)

    origin = in_box_axes(start)
    along = in_box_axes(end) - origin
    along[along == 0] = 1e-12
    # If `start` is already within the margin of a box, shrink that margin to leave it outside.
    halves = halves + np.clip((np.abs(origin) - halves).max(axis=1, keepdims=True) * 0.9, 0, margin)
    first, second = (-halves - origin) / along, (halves - origin) / along
    enters, leaves = np.minimum(first, second).max(axis=1), np.maximum(first, second).min(axis=1)
    return float(np.where((enters > 0) & (enters < leaves), enters, 1.0).min(initial=1.0))
