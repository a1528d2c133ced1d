"""Transforms that place a model in the world, and its parts within the model."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from resources.dat.arrays import Floats
from resources.dat.cursor import Frame
from resources.dat.models import Animation, MotionTable, Setup, motion_key
from resources.library import Library

Matrix = NDArray[np.float64]
"""A 4 x 4 transform that multiplies column vectors."""

RESTING = 0x65
"""The id of a Setup's default placement."""
MAX_COORDINATE = 1e5
"""A coordinate beyond this many metres from its landblock's corner is treated as damage."""


class Placement(NamedTuple):
    model: int
    """A Setup or a bare GfxObj."""
    frame: Frame
    scale: float = 1.0

    @property
    def matrix(self) -> Matrix:
        return matrix_of(self.frame, self.scale)


class Part(NamedTuple):
    mesh: int
    """A GfxObj."""
    matrix: Matrix
    """Transforms the part's space to the model's."""


def is_setup(model: int) -> bool:
    return model >> 24 == 0x02


def is_valid_frame(frame: Frame) -> bool:
    """Returns whether all of a frame's numbers are finite and of a plausible size."""
    return all(abs(number) < MAX_COORDINATE for number in (*frame.origin, *frame.rotation))  # NaN compares false.


def matrix_of(frame: Frame, scale: float = 1.0) -> Matrix:
    (east, north, up), (w, x, y, z) = frame
    k = 2 * scale / ((w * w + x * x + y * y + z * z) or 1.0)
    return np.array(
        [
            [scale - k * (y * y + z * z), k * (x * y - w * z), k * (x * z + w * y), east],
            [k * (x * y + w * z), scale - k * (x * x + z * z), k * (y * z - w * x), north],
            [k * (x * z - w * y), k * (y * z + w * x), scale - k * (x * x + y * y), up],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )


def rotation_of(heading: float) -> tuple[float, float, float, float]:
    half = math.radians(heading) / 2
    return (math.cos(half), 0.0, 0.0, -math.sin(half))


def transformed(matrix: Matrix, points: NDArray[np.floating]) -> NDArray[np.float64]:
    moved: NDArray[np.float64] = points @ matrix[:3, :3].T + matrix[:3, 3]
    return moved


def parts_of(library: Library, model: int, placement: int = RESTING, motion_table: int = 0) -> list[Part]:
    """Returns a model's parts in order; a bare GfxObj is one part. Raises a `DatError` if the Setup is unreadable.

    With a motion table, the parts are as in the first frame of its default state. That matters for doors, whose
    placements have them ajar.
    """
    if not is_setup(model):
        return [Part(model, np.eye(4))]
    setup = library.load(Setup, model)
    pose = setup.placements.get(placement) or setup.placements.get(0)
    matrices = _matrices(pose.frames) if pose else [np.eye(4) for _ in setup.parts]
    if motion_table and (frames := _default_frames(library, motion_table)) is not None:
        matrices[: len(frames)] = _matrices(frames[: len(matrices)])  # An animation may have more parts, or fewer.
    if setup.scales is not None:
        matrices = [matrix * (*scale, 1.0) for matrix, scale in zip(matrices, setup.scales.tolist(), strict=True)]
    return [Part(*each) for each in zip(setup.parts, matrices, strict=True)]


def _matrices(frames: Floats) -> list[Matrix]:
    return [matrix_of(Frame(tuple(row[:3]), tuple(row[3:]))) for row in frames.tolist()]


def _default_frames(library: Library, table_id: int) -> Floats | None:
    """Returns the parts' frames with which a motion table's default state begins, or None if it has none."""
    table = library.find(MotionTable, table_id)
    if table is None:
        return None
    cycle = table.cycles.get(motion_key(table.default_style, table.style_defaults.get(table.default_style, 0)))
    if cycle is None or not cycle.clips:
        return None
    clip = cycle.clips[0]
    animation = library.find(Animation, clip.animation)
    if animation is None or not len(animation.frames):
        return None
    first = clip.last_frame if clip.frames_per_second < 0 else max(clip.first_frame, 0)
    frames: Floats = animation.frames[first if 0 <= first < len(animation.frames) else -1]
    return frames
