"""Figures: a mesh in rigid parts, and its movements baked into a matrix for each part."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ui.scene.assets.stand_ins.meshes import Mesh, joined, mesh_of, rotations
from ui.scene.assets.stand_ins.shapes import Piece, Triple

FRAMES = 16
"""A clip has one more, which is its end."""


class Clip(IntEnum):
    IDLE = 0
    WALK = 1
    RUN = 2
    SHUFFLE = 3
    """Turning or stepping sideways."""
    FALL = 4
    BEND = 5
    SIT = 6
    LIE = 7
    OPEN = 8
    """Runs once, from shut to open."""


class Joint(NamedTuple):
    """Its pivot and pieces are given where they lie in the figure at rest. It comes after its parent."""

    name: str
    parent: str | None
    pivot: Triple
    pieces: Sequence[Piece] = ()
    dyed: Sequence[Piece] = ()
    """Their colour is multiplied by each entity's own."""


class Turn(NamedTuple):
    pitch: float = 0.0
    heading: float = 0.0
    roll: float = 0.0
    lift: float = 0.0


Movement = Callable[[float], Mapping[str, Turn]]
"""From a phase between 0 and 1 to the joints that are not at rest."""


@dataclass(frozen=True, eq=False)
class Figure:
    mesh: Mesh
    clips: NDArray[np.float32]
    """By clip and frame: each part's 3 x 4 matrix, row by row."""


def rig(joints: Sequence[Joint], movements: Mapping[Clip, Movement]) -> Figure:
    """A clip that is not given plays as IDLE does."""
    mesh = joined(
        [
            mesh_of(pieces, varied=dyed, part=part)
            for part, joint in enumerate(joints)
            for pieces, dyed in ((joint.pieces, False), (joint.dyed, True))
        ]
    )
    idle = _bake(joints, movements.get(Clip.IDLE, lambda _: {}))
    return Figure(mesh, np.stack([_bake(joints, movements[clip]) if clip in movements else idle for clip in Clip]))


def _bake(joints: Sequence[Joint], movement: Movement) -> NDArray[np.float32]:
    poses = [movement(frame / FRAMES) for frame in range(FRAMES + 1)]
    placed: dict[str, NDArray[np.float64]] = {}
    for joint in joints:
        pitch, heading, roll, lift = np.array([pose.get(joint.name, Turn()) for pose in poses]).T
        turn, pivot = rotations(heading, pitch, roll), np.array(joint.pivot)
        matrix = np.tile(np.eye(4), (len(poses), 1, 1))
        matrix[:, :3, :3], matrix[:, :3, 3] = turn, pivot - turn @ pivot
        matrix[:, 2, 3] += lift
        placed[joint.name] = placed[joint.parent] @ matrix if joint.parent else matrix
    return np.hstack([matrix[:, :3].reshape(-1, 12) for matrix in placed.values()]).astype(np.float32)
