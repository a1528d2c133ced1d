"""Which slopes can be walked on."""

import math

from physics.coordinates import Vector
from resources.world.terrain import Slope

WALKABLE_NORMAL_Z = 0.664174
STEEPEST_RISE = math.sqrt(1 / WALKABLE_NORMAL_Z**2 - 1)


def is_walkable(slope: Slope) -> bool:
    return slope[1] * slope[1] + slope[2] * slope[2] <= STEEPEST_RISE * STEEPEST_RISE


def normal_of(slope: Slope) -> Vector:
    length = math.hypot(slope[1], slope[2], 1.0)
    return -slope[1] / length, -slope[2] / length, 1 / length
