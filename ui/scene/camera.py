"""The camera, in its modes: behind a body, in its head, high above it, or flying free."""

import math
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.coordinates import LANDBLOCK_SIZE, shortest_turn, to_world_axes
from ui.scene.assets.geometry import Floats

Clearance = Callable[[Floats, Floats], float]
"""A function that returns the unobstructed fraction of the line from one point to another."""

FIELD_OF_VIEW = 58.0
"""The vertical field of view, in degrees."""
NEAR, FAR = 0.15, 800.0

CLOSE_BEHIND, OVERLOOKING = (14.0, 6.0), (23.0, 11.0)
"""Default positions of the chase camera: an elevation in degrees and a distance in metres."""

_LOWEST, _HIGHEST = -25.0, 85.0
_NEAREST, _FARTHEST = 1.2, 45.0
_LOOK_UP = 7.0
"""The camera aims this many degrees above the body, which leaves more of the view for what lies ahead."""
_MAP_ZOOM = 16.0
_ZOOM_PER_NOTCH = 1.15
_KEY_DEGREES, _KEY_NOTCHES = 90.0, 7.0
"""How far a held key orbits and zooms the camera in a second."""
_BACK_OFF_RATE, _STEP_RATE = 4.0, 14.0
_LARGEST_STEP = 2.0
_FIGHT_SWING, _FIGHT_RISE, _FIGHT_DIP, _FIGHT_RATE = 42.0, 8.0, 11.0, 3.0
"""In a close fight the camera swings, rises and aims lower by these degrees, or our back and the bars hide the foe."""
_CLOSE_FIGHT, _DISTANT_FIGHT = 5.0, 10.0
_ROOF_HEIGHT, _RISE_UNDER_ROOF, _ROOF_RATE = 4.5, 0.65, 5.0
"""Under a roof at most this many metres above our head, the camera stays this near head height, below the beams."""
_ROOF_CHECK_SECONDS = 0.25
_FLIGHT_SPEED, _METRES_PER_NOTCH = 30.0, 3.0
_WORLD = ((-LANDBLOCK_SIZE, -LANDBLOCK_SIZE, -1000.0), (256 * LANDBLOCK_SIZE, 256 * LANDBLOCK_SIZE, 2000.0))


class Mode(Enum):
    CHASE = auto()
    FIRST_PERSON = auto()
    LOOK_DOWN = auto()
    MAP = auto()
    FREE = auto()


class Viewpoint(NamedTuple):
    eye: Floats
    axes: Floats
    """The camera's right, up and forward vectors, as rows."""
    lens: tuple[float, float]
    """The tangents of half the horizontal and half the vertical field of view."""
    world_to_clip: Floats

    def sees(self, centres: Floats, radii: Floats) -> tuple[NDArray[np.bool_], Floats]:
        """Returns which spheres reach into the view frustum, and how far ahead each is."""
        right, up, ahead = self.axes @ (centres - self.eye).T
        wide, tall = self.lens
        across = np.abs(right) < ahead * wide + radii * math.hypot(1, wide)
        return across & (np.abs(up) < ahead * tall + radii * math.hypot(1, tall)), ahead


class Camera:
    def __init__(self, home: tuple[float, float]) -> None:
        self.reset(home)
        self.key_axes = (0, 0, 0)
        """The state of the held keys that swing, raise and zoom the camera, each -1, 0 or 1."""
        self.thrust = (0.0, 0.0)
        """The rightward and forward speed in free flight, as fractions of full speed."""
        self.settled = True
        self.eye, self.heading, self.pitch = np.zeros(3), 0.0, 0.0
        """The camera's latest pose. Free flight moves it directly."""
        self.foe: Floats | None = None
        """Where the creature that we fight stands."""
        self._reach = self._height = math.inf
        self._fight = self._roof = 0.0
        """How far the camera has moved to its place for a fight, and to its place under a roof, each from 0 to 1."""
        self._fight_side = 1
        self._is_roofed, self._since_roof_check = False, math.inf

    def reset(self, home: tuple[float, float] | None = None) -> None:
        self.home: tuple[float, float] = home or self.home
        self.mode, self.swing, (self.elevation, self.distance) = Mode.CHASE, 0.0, self.home

    def toggle(self, mode: Mode) -> None:
        self.mode = Mode.CHASE if self.mode is mode else mode

    def orbit(self, right: float, up: float) -> None:
        if self.mode is Mode.FREE:
            self.heading, self.pitch = (self.heading + right) % 360, min(max(self.pitch - up, -89.0), 89.0)
        else:
            lowest = -_HIGHEST if self.mode is Mode.FIRST_PERSON else _LOWEST
            self.swing, self.elevation = (self.swing + right) % 360, min(max(self.elevation + up, lowest), _HIGHEST)

    def zoom(self, notches: float) -> None:
        if self.mode is Mode.FREE:
            self._fly(_direction(self.heading, self.pitch) * notches * _METRES_PER_NOTCH)
        elif self.mode is Mode.FIRST_PERSON:
            self.mode = Mode.CHASE if notches < 0 else self.mode
        else:
            self.distance = min(max(self.distance / _ZOOM_PER_NOTCH**notches, _NEAREST), _FARTHEST)

    def fly_to(self, point: Floats, distance: float, clearance: Clearance) -> None:
        """Starts free flight on the same heading, looking down on a point from `distance` or as far as is clear."""
        if np.isfinite(point).all():
            self.mode, self.pitch, self.eye = Mode.FREE, -25.0, np.clip(point, *_WORLD)
            back = -_direction(self.heading, self.pitch) * distance
            self._fly(back * clearance(self.eye, self.eye + back))

    def follow(self, focus: Floats, heading: float, seconds: float, aspect: float, clearance: Clearance) -> Viewpoint:
        """Updates the camera and returns its view. Obstacles pull the chase camera in at once; it eases back out."""
        swing, rise, nearer = (axis * min(seconds, 0.25) for axis in self.key_axes)
        self.orbit(swing * _KEY_DEGREES, rise * _KEY_DEGREES / 2)
        self.zoom(nearer * _KEY_NOTCHES)
        self.settled = not any(self.key_axes)
        if self.mode is Mode.FREE:
            ways = np.array([_direction(self.heading + 90, 0), _direction(self.heading, self.pitch)])
            self._fly(self.thrust @ ways * _FLIGHT_SPEED * min(seconds, 0.25))
            self.settled &= not any(self.thrust)
        else:
            self._chase(focus, heading, seconds, clearance)
        return viewpoint(self.eye, self.heading, self.pitch, aspect)

    def _chase(self, focus: Floats, heading: float, seconds: float, clearance: Clearance) -> None:
        climbed = abs(focus[2] - self._height) < _LARGEST_STEP
        self._height = _eased(self._height, focus[2], _STEP_RATE * seconds) if climbed else focus[2]
        pivot = np.array([focus[0], focus[1], self._height])
        self.heading = self.swing if self.mode is Mode.MAP else heading + self.swing
        self._adapt(pivot, seconds, clearance)
        self.heading += self._fight * self._fight_side * _FIGHT_SWING
        if self.mode is Mode.MAP:
            room = self.distance * _MAP_ZOOM
        elif self.mode is Mode.FIRST_PERSON:
            room = 0.0
        else:
            room = self.distance * clearance(pivot, pivot + self._offset(self.distance))
        self._reach = room if room < self._reach else _eased(self._reach, room, _BACK_OFF_RATE * seconds)
        self.settled &= self._reach == room and self._height == focus[2]
        elevation, offset = self._elevation_at(self._reach), self._offset(self._reach)
        if self._reach and elevation != self._elevation_at(self.distance):  # It is no longer on the line just tested.
            offset *= clearance(pivot, pivot + offset)
        is_overhead = self.mode in (Mode.LOOK_DOWN, Mode.MAP)
        self.pitch = max(-89.0, -elevation if is_overhead else _LOOK_UP - elevation - self._fight * _FIGHT_DIP)
        self.eye = pivot + offset

    def _adapt(self, pivot: Floats, seconds: float, clearance: Clearance) -> None:
        """Eases the chase camera to the side in a fight, and down under a roof."""
        if self.mode is not Mode.CHASE:
            self._fight = self._roof = 0.0
            return
        self._since_roof_check += seconds
        if self._since_roof_check >= _ROOF_CHECK_SECONDS:
            self._is_roofed, self._since_roof_check = clearance(pivot, np.add(pivot, (0, 0, _ROOF_HEIGHT))) < 1, 0.0
        away = math.inf if self.foe is None else math.dist(pivot[:2], self.foe[:2])
        fight = min(max((_DISTANT_FIGHT - away) / (_DISTANT_FIGHT - _CLOSE_FIGHT), 0.0), 1.0)
        if fight and not self._fight:
            self._fight_side = self._side_with_room(pivot, clearance)
        self._fight = _eased(self._fight, fight, _FIGHT_RATE * seconds)
        self._roof = _eased(self._roof, float(self._is_roofed), _ROOF_RATE * seconds)
        self.settled &= (self._fight, self._roof) == (fight, self._is_roofed)

    def _side_with_room(self, pivot: Floats, clearance: Clearance) -> int:
        """Returns which way to swing for a fight, or 0 if the player has swung the camera aside already."""
        if abs(shortest_turn(0, self.swing)) > _FIGHT_SWING / 2:
            return 0

        def room(side: int) -> float:
            return clearance(pivot, pivot - _direction(self.heading + side * _FIGHT_SWING, 0) * self.distance)

        return max((-1, 1), key=room)

    def _elevation_at(self, reach: float) -> float:
        """Returns the elevation at a distance. What the player adds to the usual one is kept under a roof too."""
        if self.mode in (Mode.LOOK_DOWN, Mode.MAP):
            return 89.0
        under_roof = math.degrees(math.asin(_RISE_UNDER_ROOF / max(reach, _RISE_UNDER_ROOF)))
        lowered = max(min(self.elevation, self.home[0]) - under_roof, 0.0)
        return min(self.elevation - self._roof * lowered + (1 - self._roof) * self._fight * _FIGHT_RISE, _HIGHEST)

    def _offset(self, reach: float) -> Floats:
        return -_direction(self.heading, -self._elevation_at(reach)) * reach

    def _fly(self, step: Floats) -> None:
        self.eye = np.clip(self.eye + step, *_WORLD)


def viewpoint(eye: Floats, heading: float, pitch: float, aspect: float) -> Viewpoint:
    axes = np.array([_direction(heading + 90, 0), _direction(heading, pitch + 90), _direction(heading, pitch)])
    tangent = math.tan(math.radians(FIELD_OF_VIEW / 2))
    lens = np.array(
        [(1 / (tangent * aspect), 0, 0), (0, 1 / tangent, 0), (0, 0, (FAR + NEAR) / (FAR - NEAR)), (0, 0, 1)]
    )
    world_to_clip = np.empty((4, 4))
    world_to_clip[:, :3] = turned = lens @ axes
    world_to_clip[:, 3] = -turned @ eye
    world_to_clip[2, 3] -= 2 * FAR * NEAR / (FAR - NEAR)
    return Viewpoint(eye, axes, (tangent * aspect, tangent), world_to_clip)


def _direction(heading: float, pitch: float) -> Floats:
    return np.array([*to_world_axes(heading, 0, math.cos(math.radians(pitch))), math.sin(math.radians(pitch))])


def _eased(value: float, goal: float, amount: float) -> float:
    left = (value - goal) * math.exp(-amount)
    return goal + left if abs(left) > 0.005 else goal
