"""A Setup puts GfxObjs together as parts, an Animation poses them, and a MotionTable says which plays when."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from resources.dat.arrays import Floats, frozen
from resources.dat.cursor import FRAME, Color, Cursor, Frame, Id, Signed, Vector, reader_of
from resources.dat.hooks import Hook, read_hook

_HAS_PARENTS, _HAS_SCALES = 1, 2
_HAS_ROOT_MOTION = 1
HAS_VELOCITY, HAS_SPIN = 1, 2
_PARENT, _SCALE = np.dtype("<i4"), np.dtype(("<f4", 3))


class Pose(NamedTuple):
    frames: Floats
    """Parts x 7, each in the object's space rather than relative to its parent."""
    hooks: tuple[Hook, ...]


class Attachment(NamedTuple):
    part: Signed
    frame: Frame


class Cylinder(NamedTuple):
    base: Vector
    radius: float
    height: float


class Sphere(NamedTuple):
    centre: Vector
    radius: float


class Light(NamedTuple):
    frame: Frame
    color: Color
    intensity: float
    falloff: float
    cone_angle: float


class SetupDefaults(NamedTuple):
    """The ids that a Setup uses by default, or 0 for none."""

    animation: Id
    script: Id
    motion_table: Id
    sound_table: Id
    script_table: Id


class Setup(NamedTuple):
    flags: Id
    parts: tuple[Id, ...]
    parents: NDArray[np.int32] | None
    """Each part's parent, or -1 for none."""
    scales: Floats | None
    holding: Mapping[int, Attachment]
    connections: Mapping[int, Attachment]
    placements: Mapping[int, Pose]
    cylinders: tuple[Cylinder, ...]
    spheres: tuple[Sphere, ...]
    height: float
    radius: float
    step_up: float
    step_down: float
    sorting_sphere: Sphere
    selection_sphere: Sphere
    lights: Mapping[int, Light]
    defaults: SetupDefaults


class Animation(NamedTuple):
    flags: Id
    root_motion: Floats | None
    """Frames x 7. Each is the movement during that frame, not a position."""
    frames: Floats
    """Frames x parts x 7."""
    hooks: tuple[tuple[Hook, ...], ...]
    """The hooks of each frame."""


class Clip(NamedTuple):
    animation: Id
    first_frame: Signed
    last_frame: Signed
    """-1 means the animation's last frame."""
    frames_per_second: float


class Motion(NamedTuple):
    bits: int
    flags: Id
    clips: tuple[Clip, ...]
    velocity: Vector | None
    spin: Vector | None
    """In radians a second."""


def _read_motion(cursor: Cursor) -> Motion:
    count, bits, flags = cursor.take(3)
    cursor.align()
    return Motion(
        bits,
        flags,
        clips=cursor.repeat(reader_of(Clip), count),
        velocity=cursor.vector() if flags & HAS_VELOCITY else None,
        spin=cursor.vector() if flags & HAS_SPIN else None,
    )


_StoredMotion = Annotated[Motion, _read_motion]


def motion_key(style: int, command: int) -> int:
    """Returns the MotionTable key of a style and a command. Either may be the full value or only its low 16 bits."""
    return (style << 16 | command & 0xFFFFFF) & 0xFFFFFFFF


class MotionTable(NamedTuple):
    """Says which animations play for each style and command. Its keys come from `motion_key`."""

    default_style: Id
    style_defaults: Mapping[Id, Id]
    cycles: Mapping[Id, _StoredMotion]
    modifiers: Mapping[Id, _StoredMotion]
    links: Mapping[Id, Mapping[Id, _StoredMotion]]
    """Transitions, by the key of the current motion and then by the full command that follows it."""


def _read_pose(cursor: Cursor, parts: int) -> Pose:
    return Pose(cursor.array(FRAME, parts), cursor.counted(read_hook))


def read_setup(cursor: Cursor) -> Setup:
    flags, parts = cursor.u32(), cursor.counted(Cursor.u32)
    return Setup(
        flags,
        parts,
        parents=cursor.array(_PARENT, len(parts)) if flags & _HAS_PARENTS else None,
        scales=cursor.array(_SCALE, len(parts)) if flags & _HAS_SCALES else None,
        holding=cursor.table(reader_of(Attachment)),
        connections=cursor.table(reader_of(Attachment)),
        placements=cursor.table(partial(_read_pose, parts=len(parts))),
        cylinders=cursor.counted(reader_of(Cylinder)),
        spheres=cursor.counted(reader_of(Sphere)),
        height=cursor.f32(),
        radius=cursor.f32(),
        step_up=cursor.f32(),
        step_down=cursor.f32(),
        sorting_sphere=cursor.read(Sphere),
        selection_sphere=cursor.read(Sphere),
        lights=cursor.table(reader_of(Light)),
        defaults=cursor.read(SetupDefaults),
    )


def read_animation(cursor: Cursor) -> Animation:
    flags, parts, count = cursor.repeat(Cursor.u32, 3)
    root_motion = cursor.array(FRAME, count) if flags & _HAS_ROOT_MOTION else None
    poses = cursor.repeat(partial(_read_pose, parts=parts), count)
    frames = frozen([pose.frames for pose in poses], np.float32).reshape(count, parts, *FRAME.shape)
    return Animation(flags, root_motion, frames, tuple(pose.hooks for pose in poses))
