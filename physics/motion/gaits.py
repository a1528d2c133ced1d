"""Derives a model's movement speeds from its animations."""

import math
from functools import lru_cache

import numpy as np

from physics.motion.locomotion import NOMINAL, Gait
from protocol.enums import Command
from resources.dat.models import Animation, Motion, MotionTable, motion_key
from resources.library import Library

_MAX_RATE = 1000.0


@lru_cache(512)
def gait_of(library: Library, table_id: int) -> Gait:
    """The speeds in a motion table's default stance. A missing or stationary motion keeps its nominal speed."""
    table = library.find(MotionTable, table_id)
    if table is None:
        return NOMINAL

    def rates(command: Command) -> tuple[float, float, float]:
        key = motion_key(table.default_style, command)
        motion = table.cycles.get(key) or table.modifiers.get(key) or table.modifiers.get(motion_key(0, command))
        return _rates(library, motion) if motion else (0.0, 0.0, 0.0)

    measured = (
        rates(Command.WALK_FORWARD)[1],
        rates(Command.RUN_FORWARD)[1],
        rates(Command.SIDESTEP_RIGHT)[0],
        rates(Command.TURN_RIGHT)[2],
    )
    return Gait(*(own if 0.01 < own < _MAX_RATE else usual for own, usual in zip(measured, NOMINAL, strict=True)))


def _rates(library: Library, motion: Motion) -> tuple[float, float, float]:
    """A motion's speeds right and forward in m/s, and clockwise in degrees a second. Only its last clip loops."""
    right, forward, _ = motion.velocity or (0.0, 0.0, 0.0)
    turn = -motion.spin[2] if motion.spin else 0.0
    for clip in motion.clips[-1:]:
        animation = library.find(Animation, clip.animation)
        if animation is None or animation.root_motion is None:
            continue
        steps = animation.root_motion[max(clip.first_frame, 0) : None if clip.last_frame < 0 else clip.last_frame + 1]
        if len(steps) and np.isfinite(steps).all():
            x, y, _, w, _, _, about_z = steps.mean(axis=0, dtype=np.float64).tolist()
            pace = clip.frames_per_second
            right, forward, turn = right + x * pace, forward + y * pace, turn - 2 * math.atan2(about_z, w) * pace
    return right, forward, math.degrees(turn)
