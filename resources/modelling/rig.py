"""Rigs and animation: joints, postures, movements, and the motion table that connects them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from protocol.enums import Command
from resources.dat.hooks import Hook
from resources.dat.models import HAS_SPIN, HAS_VELOCITY, Clip, Motion, MotionTable, motion_key
from resources.modelling.mesh import Mesh, Triple
from resources.modelling.paint import Array, smoothstep

FRAME_RATE = 30.0
OFFSET = -1
"""The key, in a posture, of the whole body's offset in metres."""
PITCH, ROLL, TURN = range(3)

Posture = Mapping[int, tuple[float, ...]]
"""Each part's pitch, roll and turn relative to its parent, as in `Mesh.at`. Whatever is left out is 0."""
Hooks = Mapping[int, tuple[Hook, ...]] | None
"""An animation's hooks, by frame number."""

_STATIONARY_ONLY = 2
"""Marks a cycle that plays only while standing still. While moving, its modifier applies instead."""


class Joint(NamedTuple):
    parent: int | None
    at: Triple
    clearance: float | None = None
    """For a part that may support the body, the joint's height when that part rests on the ground."""


class Rig:
    """A skeleton with a joint per part. A movement is an array of frames x (parts + 1) x 3, with `OFFSET` last."""

    def __init__(self, *joints: Joint) -> None:
        self.joints = joints

    def part_mesh(self, part: int) -> Mesh:
        """Returns an empty mesh for a part, to be modelled in the coordinates of the body at rest."""
        x, y, z = self.joints[part].at
        return Mesh().at(-x, -y, -z)

    def hold(self, posture: Posture, seconds: float = 1 / FRAME_RATE) -> Array:
        """Returns a movement that stays in one posture."""
        movement = np.zeros((round(seconds * FRAME_RATE), len(self.joints) + 1, 3))
        for part, angles in posture.items():
            movement[:, part, : len(angles)] = angles
        return movement

    def keyframes(self, start: Posture, *stages: tuple[float, Posture]) -> Array:
        """Returns a movement that eases to each stage's posture in turn, taking that stage's seconds."""
        movement = self.hold(start)
        for seconds, posture in stages:
            movement = np.concatenate([movement, eased(movement[-1], self.hold(posture)[0], seconds)])
        return movement[1:]

    def frames(self, movement: Array) -> Array:
        """Bakes a movement to frames x parts x 7 in object space, with the lowest supporting part on the ground."""
        rotations = quaternions(movement[:, :OFFSET])
        places = np.empty((*rotations.shape[:2], 3))
        for part, (parent, at, _) in enumerate(self.joints):
            if parent is None:
                places[:, part] = at
            else:
                reach = np.subtract(at, self.joints[parent].at)
                places[:, part] = places[:, parent] + _rotated(reach, rotations[:, parent])
                rotations[:, part] = _product(rotations[:, parent], rotations[:, part])
        contacts = [places[:, k, 2] - joint.clearance for k, joint in enumerate(self.joints) if joint.clearance]
        if contacts:
            places[..., 2] -= np.min(contacts, axis=0)[:, None]
        return np.concatenate([places + movement[:, OFFSET, None], rotations], axis=-1)

    def pose(self, posture: Posture) -> Array:
        return np.asarray(self.frames(self.hold(posture))[0])


def eased(start: Array, end: Array, seconds: float) -> Array:
    shares = np.linspace(0, 1, round(seconds * FRAME_RATE) + 1)[1:]
    return np.asarray(start + (end - start) * smoothstep(0, 1, shares)[:, None, None])


def phases(movement: Array) -> Array:
    """Returns an angle for each frame of a cycle, from 0 up to a full circle in radians."""
    return np.linspace(0, 2 * np.pi, len(movement), endpoint=False)


def quaternions(angles: Array) -> Array:
    halves = np.radians(angles) / 2
    (a, c, e), (b, d, f) = np.moveaxis(np.cos(halves), -1, 0), np.moveaxis(np.sin(halves), -1, 0)
    return np.stack([e * a * c + f * b * d, e * b * c + f * a * d, e * a * d - f * b * c, e * b * d - f * a * c], -1)


_HAMILTON = np.zeros((4, 4, 4))
_HAMILTON[np.arange(4)[:, None], np.arange(4), np.arange(4)[:, None] ^ np.arange(4)] = (
    (1, 1, 1, 1), (1, -1, 1, -1), (1, -1, -1, 1), (1, 1, -1, -1),
)  # fmt: skip


def _product(first: Array, second: Array) -> Array:
    return np.asarray((first[:, :, None] * second[:, None, :]).reshape(-1, 16) @ _HAMILTON.reshape(16, 4))


def _rotated(vector: Array, rotations: Array) -> Array:
    return _product(_product(rotations, np.array([(0, *vector)])), rotations * (1, -1, -1, -1))[:, 1:]


class MotionTableBuilder:
    """Builds a MotionTable and the animations that it plays."""

    def __init__(self, rig: Rig, store: Callable[[Array, Hooks], int] | None = None) -> None:
        """`store` saves an animation's frames and returns its id. Without it, animations are numbered from 0."""
        self.animations: dict[int, Array] = {}
        self._rig, self._store = rig, store
        self._defaults: dict[int, int] = {}
        self._cycles: dict[int, Motion] = {}
        self._modifiers: dict[int, Motion] = {}
        self._links: dict[int, dict[int, Motion]] = {}

    def clip(self, movement: Array, hooks: Hooks = None, *, rate: float = FRAME_RATE) -> Clip:
        frames = self._rig.frames(movement)
        animation = self._store(frames, hooks) if self._store else len(self.animations)
        self.animations[animation] = frames
        return Clip(animation, 0, -1, rate)

    def cycle(self, style: int, command: int, clip: Clip, velocity: Triple | None = None) -> None:
        """Sets the looping animation for a command. A style's first cycle is its default."""
        self._defaults.setdefault(style, command)
        self._cycles[motion_key(style, command)] = Motion(0, HAS_VELOCITY if velocity else 0, (clip,), velocity, None)

    def modifier(self, style: int, command: int, clip: Clip, velocity: Triple | None, spin: Triple | None) -> None:
        flags = (HAS_VELOCITY if velocity else 0) | (HAS_SPIN if spin else 0)
        self._cycles[motion_key(style, command)] = Motion(_STATIONARY_ONLY, flags, (clip,), velocity, spin)
        self._modifiers[motion_key(style, command)] = Motion(0, flags, (), velocity, spin)

    def link(self, style: int, current: int, command: int, clip: Clip) -> None:
        self._links.setdefault(motion_key(style, current), {})[command] = Motion(0, 0, (clip,), None, None)

    def link_both_ways(self, style: int, one: int, other: int, clip: Clip) -> None:
        """Links two commands with a clip, which plays backward on the way back."""
        self.link(style, one, other, clip)
        self.link(style, other, one, backward(clip))

    def state(self, style: int, command: int, clip: Clip) -> None:
        """Adds a state that is entered from the style's default by the clip, and holds the clip's last frame."""
        self.link_both_ways(style, self._defaults[style], command, clip)
        last = len(self.animations[clip.animation]) - 1
        self.cycle(style, command, Clip(clip.animation, last, last, 0.0))

    def table(self) -> MotionTable:
        return MotionTable(Command.NON_COMBAT, self._defaults, self._cycles, self._modifiers, self._links)


def backward(clip: Clip) -> Clip:
    return clip._replace(frames_per_second=-clip.frames_per_second)
