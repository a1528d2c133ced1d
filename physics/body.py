"""The things that move and the things that they bump into."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from physics.coordinates import Pose, Vector, cylinder_distance, to_world_axes
from physics.locomotion import STILL, Motion

AT_REST: Vector = (0.0, 0.0, 0.0)

Outward = tuple[float, float, float]
"""The horizontal unit vector from an obstacle to a point, and the point's distance from it: negative inside."""


class Shape(NamedTuple):
    """An upright cylinder, already scaled."""

    radius: float
    height: float
    guessed: bool = False
    """True without game data, when the size comes from the entity's kind."""


HUMAN = Shape(0.48, 1.835)


@dataclass(slots=True, eq=False)
class Cylinder:
    x: float
    y: float
    z: float
    radius: float
    height: float
    is_creature: bool = field(default=False, kw_only=True)
    """Nothing can stand on a creature."""

    def outward(self, x: float, y: float) -> Outward:
        east, north = x - self.x, y - self.y
        distance = math.hypot(east, north)
        return (east / distance, north / distance, distance - self.radius) if distance else (0.0, 0.0, -self.radius)

    def overlaps(self, x: float, y: float, radius: float) -> bool:
        return self.outward(x, y)[2] < radius


@dataclass(slots=True, eq=False)
class Box(Cylinder):
    """An upright box. Its `radius` is that of the cylinder around it."""

    half_width: float
    half_depth: float
    heading: float

    def outward(self, x: float, y: float) -> Outward:
        right, forward = to_world_axes(-self.heading, x - self.x, y - self.y)
        beside, ahead = abs(right) - self.half_width, abs(forward) - self.half_depth
        if beside > 0 and ahead > 0:
            distance = math.hypot(beside, ahead)
            out = (beside / distance, ahead / distance)
        else:
            distance = max(beside, ahead)
            out = (1.0, 0.0) if beside > ahead else (0.0, 1.0)
        east, north = to_world_axes(self.heading, math.copysign(out[0], right), math.copysign(out[1], forward))
        return east, north, distance


@dataclass(slots=True, eq=False)
class Body(Cylinder):
    """An entity in the landscape. It is its own entry in the shadow registry, so it has one pose."""

    guid: int
    cell: int
    heading: float
    floor: float
    """The height of the ground last found under it."""
    guessed: bool = False
    state: int = 0
    flags: int = 0
    """Its description flags."""
    scale: float = 1.0
    step_up: float = 0.6
    step_down: float = 1.5
    friction: float = 0.95
    elasticity: float = 0.05
    motion: Motion = STILL
    velocity: Vector = AT_REST
    """Free velocity, on top of what `motion` gives."""
    grounded: bool = True

    @classmethod
    def at(cls, guid: int, pose: Pose, shape: Shape = HUMAN) -> "Body":
        return cls(
            pose.x, pose.y, pose.z, shape.radius, shape.height, guid, pose.cell, pose.heading, pose.z, shape.guessed
        )

    @property
    def pose(self) -> Pose:
        return Pose(self.cell, self.x, self.y, self.z, self.heading)

    def gap_to(self, other: "Body") -> float:
        """Cylinder distance. A guessed size counts as none: too large a guess would stop us short of real reach."""
        radius, height = (0.0, 0.0) if other.guessed else (other.radius, other.height)
        return cylinder_distance(
            (self.x, self.y, self.z), self.radius, self.height, (other.x, other.y, other.z), radius, height
        )
