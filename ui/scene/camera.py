"""The chase camera."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from physics.coordinates import to_world_axes
from resources.meshes import Floats

Clearance = Callable[[Floats, Floats], float]
"""The share of the way from one point to another that is open."""

FIELD_OF_VIEW = 58.0
"""Vertical, in degrees."""
NEAR, FAR = 0.15, 600.0

CLOSE_BEHIND, OVERLOOKING = (14.0, 6.0), (23.0, 11.0)
"""An elevation in degrees and a distance."""

_LOWEST, _HIGHEST = -25.0, 85.0
_NEAREST, _FARTHEST = 1.2, 45.0
_LOOK_UP = 7.0
"""It aims this many degrees above the body, which leaves more of the view for what lies ahead."""
_ZOOM_PER_NOTCH = 1.15
_KEY_DEGREES, _KEY_NOTCHES = 90.0, 7.0
"""Each second."""
_BACK_OFF_RATE, _STEP_RATE = 4.0, 14.0
_LARGEST_STEP = 2.0


class Viewpoint(NamedTuple):
    eye: Floats
    axes: Floats
    """Its right, up and forward, as rows."""
    lens: tuple[float, float]
    """The tangents of half the view's width and height."""
    world_to_clip: Floats


class Camera:
    def __init__(self, home: tuple[float, float]) -> None:
        self.reset(home)
        self.drift = (0, 0, 0)
        """The keys that are held: to swing, to rise and to come nearer, each -1, 0 or 1."""
        self.settled = True
        self._reach = self._height = math.inf

    def reset(self, home: tuple[float, float] | None = None) -> None:
        self._home: tuple[float, float] = home or self._home
        self.swing, (self.elevation, self.distance) = 0.0, self._home

    def orbit(self, right: float, up: float) -> None:
        self.swing = (self.swing + right) % 360
        self.elevation = min(max(self.elevation + up, _LOWEST), _HIGHEST)

    def zoom(self, notches: float) -> None:
        self.distance = min(max(self.distance / _ZOOM_PER_NOTCH**notches, _NEAREST), _FARTHEST)

    def follow(self, focus: Floats, heading: float, seconds: float, aspect: float, clearance: Clearance) -> Viewpoint:
        """It comes in at once when something is in the way, and eases back out."""
        swing, rise, nearer = (axis * min(seconds, 0.25) for axis in self.drift)
        self.orbit(swing * _KEY_DEGREES, rise * _KEY_DEGREES / 2)
        self.zoom(nearer * _KEY_NOTCHES)

        climbed = abs(focus[2] - self._height) < _LARGEST_STEP
        self._height = _eased(self._height, focus[2], _STEP_RATE * seconds) if climbed else focus[2]
        pivot = np.array([focus[0], focus[1], self._height])
        back = -_direction(heading + self.swing, -self.elevation)
        room = self.distance * clearance(pivot, pivot + back * self.distance)
        self._reach = room if room < self._reach else _eased(self._reach, room, _BACK_OFF_RATE * seconds)
        self.settled = self._reach == room and self._height == focus[2] and not any(self.drift)
        return viewpoint(pivot + back * self._reach, heading + self.swing, _LOOK_UP - self.elevation, aspect)


def viewpoint(eye: Floats, heading: float, pitch: float, aspect: float) -> Viewpoint:
    axes = np.array([_direction(heading + 90, 0), _direction(heading, pitch + 90), _direction(heading, pitch)])
    tangent = math.tan(math.radians(FIELD_OF_VIEW / 2))
    right, up, ahead = np.column_stack([axes, -axes @ eye])
    depth = ahead * (FAR + NEAR) / (FAR - NEAR) - (0, 0, 0, 2 * FAR * NEAR / (FAR - NEAR))
    world_to_clip = np.array([right / (tangent * aspect), up / tangent, depth, ahead])
    return Viewpoint(eye, axes, (tangent * aspect, tangent), world_to_clip)


def _direction(heading: float, pitch: float) -> Floats:
    return np.array([*to_world_axes(heading, 0, math.cos(math.radians(pitch))), math.sin(math.radians(pitch))])


def _eased(value: float, goal: float, amount: float) -> float:
    left = (value - goal) * math.exp(-amount)
    return goal + left if abs(left) > 0.005 else goal
