"""The rig that people and skeletons share: its joints, its size and where it holds items."""

from collections.abc import Sequence

import numpy as np

from app.sandbox.village.ids import Hold, Part
from resources.dat.cursor import Frame
from resources.dat.models import Attachment, SetupDefaults, Sphere
from resources.modelling.dat_builder import DatBuilder
from resources.modelling.mesh import Mesh, Triple
from resources.modelling.rig import Joint, Posture, Rig, quaternions

LEGS = {-1: Part.LEFT_THIGH, 1: Part.RIGHT_THIGH}
ARMS = {-1: Part.LEFT_ARM, 1: Part.RIGHT_ARM}
"""The first part of each limb, by side (-1 is left). A limb's parts are numbered outward."""

_HAS_PARENTS, _TURNS_FREELY = 1, 4


def _leg(side: int) -> list[Joint]:
    thigh, x = LEGS[side], side * 0.092
    return [
        Joint(Part.HIPS, (x, 0, 0.94)),
        Joint(thigh, (x, 0, 0.52), 0.07),
        Joint(thigh + 1, (x, 0, 0.1), 0.1),
        Joint(thigh + 2, (x, 0.1, 0.03), 0.03),
    ]


def _arm(side: int) -> list[Joint]:
    arm, x = ARMS[side], side * 0.205
    return [Joint(Part.CHEST, (x, 0, 1.44)), Joint(arm, (x, 0, 1.16)), Joint(arm + 1, (x, 0, 0.92))]


HUMAN = Rig(
    Joint(None, (0, 0, 1.0), 0.13),
    *_leg(-1),
    *_leg(1),
    Joint(Part.HIPS, (0, 0, 1.06)),
    *_arm(-1),
    *_arm(1),
    Joint(Part.CHEST, (0, 0, 1.54), 0.12),
)
RELAXED: Posture = {
    Part.LEFT_ARM: (-3, 8),
    Part.RIGHT_ARM: (-3, -8),
    Part.LEFT_FOREARM: (14, -4),
    Part.RIGHT_FOREARM: (14, 4),
    Part.LEFT_THIGH: (2, 2.5, -7),
    Part.RIGHT_THIGH: (2, -2.5, 7),
    Part.LEFT_SHIN: (-4,),
    Part.RIGHT_SHIN: (-4,),
    Part.LEFT_FOOT: (2, -2.5),
    Part.RIGHT_FOOT: (2, 2.5),
}


def _held(part: Part, origin: Triple, angles: Triple) -> Attachment:
    w, x, y, z = quaternions(np.array(angles)).tolist()
    return Attachment(part, Frame(origin, (w, x, y, z)))


_HOLDING = {
    Hold.RIGHT_HAND: _held(Part.RIGHT_HAND, (-0.012, 0, -0.075), (-12, 0, 0)),
    Hold.LEFT_HAND: _held(Part.LEFT_HAND, (0.012, 0, -0.075), (0, 0, 0)),
    Hold.SHIELD: _held(Part.LEFT_FOREARM, (-0.07, 0, -0.15), (0, 0, -90)),
    Hold.BELT: _held(Part.HIPS, (-0.2, 0.05, 0.02), (-115, 0, 0)),
    Hold.QUIVER: _held(Part.CHEST, (0.1, -0.18, 0.3), (-90, 0, 0)),
}


def add_humanoid(dat: DatBuilder, model: int, parts: Sequence[Mesh], motions: int = 0) -> None:
    """Adds a Setup on the human rig, with the size, collision spheres and step heights of the game's human."""
    dat.model(
        *parts,
        record_id=model,
        pose=HUMAN.pose(RELAXED),
        flags=_HAS_PARENTS | _TURNS_FREELY,
        parents=np.array([-1 if joint.parent is None else joint.parent for joint in HUMAN.joints], np.int32),
        holding=_HOLDING,
        spheres=(Sphere((0, 0, 0.475), 0.48), Sphere((0, 0, 1.35), 0.48)),
        height=1.835,
        radius=0.68,
        step_up=0.6,
        step_down=1.5,
        defaults=SetupDefaults(0, 0, motions, 0, 0),
    )
