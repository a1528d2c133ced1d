"""Every body between two steps: where it is, which clip it plays, and the matrices that pose it."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from actors.messages.entity import Entity, Kind
from actors.messages.movement import Frame
from protocol.enums import PICKUPS, Command
from resources.meshes import Floats
from resources.rigs import FRAMES, Clip, Figure
from ui.scene.looks import Look

Rows = NDArray[np.intp]
S = TypeVar("S", bound=np.generic)

_STALE = 0.25
"""Seconds after which a frame's travel no longer says that a body is moving."""
_BLEND_RATE, _BLEND_TIME = 22.0, 0.3
_SWING_TIME, _VANISH_TIME = 0.7, 0.6
_SLOWEST, _FASTEST_WALK = 0.15, 3.6
_LIT_GLOW = 0.25
_SCALES = (0.01, 100.0)

_CLIPS = np.full(0x10000, Clip.IDLE, np.intp)
for _clip, _commands in {
    Clip.WALK: (Command.WALK_FORWARD, Command.WALK_BACKWARDS),
    Clip.RUN: (Command.RUN_FORWARD,),
    Clip.FALL: (Command.FALLING,),
    Clip.BEND: (*PICKUPS, Command.CROUCH),
    Clip.SIT: (Command.SITTING,),
    Clip.LIE: (Command.DEAD, Command.SLEEPING),
}.items():
    _CLIPS[[command.short for command in _commands]] = _clip

_TRAITS = np.dtype(
    [
        ("figure", np.intp),
        ("scale", float),
        ("height", float),
        ("shadow", float),
        ("idle_rate", float),
        ("dye", float, 3),
        ("aura", float, 3),
        ("drawn", bool),
        ("hidden", bool),
        ("lit", bool),
        ("creature", bool),
        ("door", bool),
        ("stands", bool),  # Its feet tell where the ground is, as a sign's or a table-top item's do not.
    ],
    align=True,
)
_MOTION = np.dtype(
    [("phase", float), ("presence", float), ("blending", float), ("clip", np.intp), ("posed", bool), ("placed", bool)],
    align=True,
)
_NOBODY = 0
"""The slot of every body whose entity we have not been told of."""


class Bodies(NamedTuple):
    """One row for each of the frame's."""

    guids: NDArray[np.uint32]
    slots: Rows
    traits: NDArray[np.void]
    positions: Floats
    headings: Floats
    clips: Rows
    phases: Floats
    presence: Floats
    """1 when it is there and 0 when it is not drawn; between them while it hides or comes back."""
    busy: NDArray[np.bool_]
    """It will look different in a moment, apart from its idle clip."""


class Batch(NamedTuple):
    figure: Figure
    texels: NDArray[np.float32]
    """A row for each body: position and height scale; turn, glow and fading; dye and tint; then 3 for each part."""


class Crowd:
    def __init__(self, look_of: Callable[[Entity], Look]) -> None:
        self._look_of = look_of
        self._figures: list[Figure] = []
        self._slot_of: dict[int, int] = {}
        self._free: list[int] = []
        self._traits, self._motion = np.zeros(1, _TRAITS), np.zeros(1, _MOTION)
        self._poses = np.zeros((1, 0), np.float32)
        self._lookup: tuple[NDArray[np.uint32], Rows] | None = None

    def note(self, entity: Entity) -> None:
        look = self._look_of(entity)
        if look.figure not in self._figures:
            self._figures.append(look.figure)
            self._poses = np.pad(self._poses, ((0, 0), (0, max(0, look.figure.clips.shape[2] - self._poses.shape[1]))))
        slot = self._slot_of.get(entity.guid) or self._admit(entity.guid)
        before, motion = self._traits[slot].copy(), self._motion[slot]
        self._traits[slot] = (
            self._figures.index(look.figure),
            min(max(entity.scale, _SCALES[0]), _SCALES[1]) if math.isfinite(entity.scale) else 1.0,
            look.height,
            look.shadow,
            look.idle_rate,
            np.divide(look.dye, 255),
            np.divide(look.aura, 255),
            entity.drawn,
            entity.hidden,
            entity.lit,
            entity.is_creature,
            entity.kind is Kind.DOOR,
            entity.kind not in (Kind.SIGN, Kind.ITEM, Kind.OTHER),
        )
        if before["drawn"] != entity.drawn and before["hidden"] == entity.hidden:
            motion["presence"] = entity.drawn  # Only hiding has an effect.
        motion["posed"] &= before["figure"] == self._traits[slot]["figure"]

    def forget(self, guid: int) -> None:
        if slot := self._slot_of.pop(guid, None):
            self._free.append(slot)
            self._lookup = None

    def advance(self, frame: Frame, age: float, seconds: float) -> Bodies:
        """Moves on by `seconds`, to `age` seconds after the frame came."""
        slots = self._slots(frame.guids)
        traits, motion = self._traits.take(slots), self._motion.take(slots)
        behind = max(0.0, 1 - age / frame.step) if frame.step > 0 else 0.0
        headings = frame.headings - frame.turned * behind
        per_second = 1 / frame.step if frame.step > 0 and age < _STALE else 0.0
        clips, cadence = _gaits(frame, traits, per_second)

        elapsed = np.where(motion["placed"], seconds, np.inf)  # What has only now appeared is already as it should be.
        opened = frame.commands == Command.ON.short
        swung = _toward(motion["phase"], opened, elapsed / _SWING_TIME)
        motion["phase"] = np.where(traits["door"], swung, (motion["phase"] + cadence * min(seconds, _STALE)) % 1)
        motion["presence"] = _toward(motion["presence"], traits["drawn"], elapsed / _VANISH_TIME)
        motion["blending"] = np.where(clips != motion["clip"], _BLEND_TIME, motion["blending"]) - elapsed
        motion["clip"], motion["placed"] = clips, True
        self._motion.put(slots, motion)

        busy = (motion["blending"] > 0) | (motion["presence"] != traits["drawn"]) | (traits["door"] & (swung != opened))
        if per_second:
            busy |= frame.travel.any(axis=1) | (frame.turned != 0)
        busy |= (clips == Clip.WALK) | (clips == Clip.RUN)
        positions = frame.positions - frame.travel * behind
        return Bodies(frame.guids, slots, traits, positions, headings, clips, motion["phase"], motion["presence"], busy)

    def pose(
        self,
        bodies: Bodies,
        rows: Rows,
        seconds: float,
        origin: Floats,
        *,
        faded: NDArray[np.bool_],
        tinted: int | None,
    ) -> list[Batch]:
        """The chosen rows, placed from `origin` and gathered by figure."""
        traits, slots = bodies.traits.take(rows), bodies.slots[rows]
        presence, angles = bodies.presence[rows], np.radians(bodies.headings[rows])
        width = traits["scale"] * presence
        header = np.column_stack(
            [
                bodies.positions[rows] - origin,
                traits["scale"] * (1.4 - 0.4 * presence),
                np.cos(angles) * width,
                np.sin(angles) * width,
                np.maximum(traits["lit"] * _LIT_GLOW, 1 - presence),
                faded[rows],
                traits["dye"],
                bodies.guids[rows] == tinted,
            ]
        )
        blending = self._motion["posed"][slots] & (self._motion["blending"][slots] > 0)
        self._motion["posed"] = False
        self._motion["posed"][slots] = True

        batches = []
        for number in np.unique(traits["figure"]):
            figure, among = self._figures[number], np.flatnonzero(traits["figure"] == number)
            matrices = _sampled(figure, bodies.clips[rows[among]], bodies.phases[rows[among]])
            remembered, easing = self._poses[:, : matrices.shape[1]], np.flatnonzero(blending[among])
            matrices[easing] += (remembered[slots[among[easing]]] - matrices[easing]) * math.exp(-_BLEND_RATE * seconds)
            remembered[slots[among]] = matrices
            texels = np.hstack([header[among], matrices], dtype=np.float32)
            batches.append(Batch(figure, texels.reshape(len(among), -1, 4)))
        return batches

    def _admit(self, guid: int) -> int:
        if not self._free:
            size = len(self._traits)
            self._free = list(range(size, 2 * size))
            self._traits, self._motion, self._poses = (
                _doubled(self._traits),
                _doubled(self._motion),
                _doubled(self._poses),
            )
        slot = self._slot_of[guid] = self._free.pop()
        self._motion[slot], self._lookup = 0, None
        return slot

    def _slots(self, guids: NDArray[np.uint32]) -> Rows:
        if self._lookup is None or not np.array_equal(self._lookup[0], guids):
            self._lookup = guids, np.array([self._slot_of.get(guid, _NOBODY) for guid in guids.tolist()], np.intp)
        return self._lookup[1]


def _gaits(frame: Frame, traits: NDArray[np.void], per_second: float) -> tuple[Rows, Floats]:
    """Each body's clip, and how many times a second it plays: backward, if the body is backing."""
    east, north = (frame.travel[:, axis] * per_second / np.maximum(traits["scale"], _SCALES[0]) for axis in (0, 1))
    angles = np.radians(frame.headings)
    speed, forward = np.hypot(east, north), east * np.sin(angles) + north * np.cos(angles)
    commanded = _CLIPS[frame.commands]
    clips = np.select(
        [
            traits["door"],
            ~traits["creature"],
            ~frame.grounded & (commanded != Clip.LIE),
            commanded != Clip.IDLE,
            forward > _FASTEST_WALK,
            np.abs(forward) > np.maximum(speed / 2, _SLOWEST),
            (speed > _SLOWEST) | (frame.turned * per_second != 0),
        ],
        [Clip.OPEN, Clip.IDLE, Clip.FALL, commanded, Clip.RUN, Clip.WALK, Clip.SHUFFLE],
        Clip.IDLE,
    )
    strides = np.minimum(0.9 + 0.13 * speed, 2.4) * np.where(forward < -_SLOWEST, -1, 1)
    return clips, np.where(clips == Clip.IDLE, traits["idle_rate"], strides)


def _sampled(figure: Figure, clips: Rows, phases: Floats) -> NDArray[np.float32]:
    frames = np.minimum((phases * FRAMES).astype(np.intp), FRAMES - 1)
    share = (phases * FRAMES - frames).astype(np.float32)[:, None]
    before = figure.clips[clips, frames]
    matrices: NDArray[np.float32] = before + (figure.clips[clips, frames + 1] - before) * share
    return matrices


def _toward(values: Floats, goals: NDArray[np.bool_], step: Floats) -> Floats:
    return np.clip(values + np.where(goals, step, -step), 0, 1)


def _doubled(array: NDArray[S]) -> NDArray[S]:
    return np.concatenate([array, np.zeros_like(array)])
