"""How skill and burden set a character's speed and jump."""

import math
from typing import NamedTuple

GRAVITY = 9.8
OVERLOADED = 2.0
"""The load at or above which a character cannot jump."""


def capacity(strength: int, augmentations: int = 0) -> int:
    return max(strength, 0) * (150 + 30 * min(augmentations, 5))


def load(carried: int, capacity: int) -> float:
    return max(carried, 0) / capacity if capacity > 0 else 3.0


def load_factor(load: float) -> float:
    return min(max(2.0 - load, 0.0), 1.0)


def run_rate(skill: int, load: float) -> float:
    if skill == 800:  # a quirk of the original client, at exactly this value
        return 4.5
    return 1.0 + 2.75 * load_factor(load) * skill / (skill + 200)


def jump_height(skill: int, load: float, extent: float) -> float:
    extent = min(max(extent, 0.0), 1.0)
    return max(0.35, load_factor(load) * extent * (22.2 * skill / (skill + 1300) + 0.05))


def jump_speed(height: float) -> float:
    return math.sqrt(2 * GRAVITY * height)


def jump_cost(load: float, extent: float, *, pk_timer: bool = False) -> int:
    """The stamina that a jump costs. The server deducts it."""
    return math.floor(100 * (1 + extent)) if pk_timer else math.ceil(2 + 8 * extent * (load + 0.5))


class Abilities(NamedTuple):
    run_skill: int
    jump_skill: int
    load: float
    exhausted: bool = False
    """True with no stamina, when both skills count as 0."""

    @property
    def run_rate(self) -> float:
        return run_rate(0 if self.exhausted else self.run_skill, self.load)

    def jump_speed(self, extent: float) -> float:
        return jump_speed(jump_height(0 if self.exhausted else self.jump_skill, self.load, extent))
