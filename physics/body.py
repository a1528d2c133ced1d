"""An entity's physical body, which moves and which others collide with."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from physics.collision.hulls import Solid
from physics.collision.obstacles import CylinderObstacle, Obstacle
from physics.collision.shapes import HUMAN, Shape
from physics.collision.surroundings import Surroundings
from physics.coordinates import Pose, Vector, cylinder_distance, rotation_of
from physics.motion.locomotion import NOMINAL, STILL, Gait, Motion
from protocol.enums import PhysicsState
from resources.dat.cursor import Frame
from resources.world import matrix_of
from resources.world.terrain import Slope

__all__ = ["AT_REST", "HUMAN", "Body", "LocalCache", "Lookahead", "Shape"]

AT_REST: Vector = (0.0, 0.0, 0.0)

_HAS_GRAVITY = PhysicsState.GRAVITY.value
_MISSILE = PhysicsState.MISSILE.value
_HAS_MESHES = PhysicsState.HAS_PHYSICS_BSP.value


class LocalCache(NamedTuple):
    """The obstacles and rooms around one point, cached until the body moves too far from it."""

    x: float
    y: float
    z: float
    cell: int
    version: int
    reach: float
    """How far the body can move from the point before the cache is out of date."""
    clearance: float
    """How far the body can move from the point and meet nothing but terrain."""
    surroundings: Surroundings


Lookahead = tuple[float, float, float, list[Obstacle], Slope | None, bool]
"""A distant body's cache: a point's x and y, how far from it the rest holds, the walls, the terrain's plane, and
whether another cell is that near. It is a plain tuple, which unpacks faster than a named one."""


@dataclass(slots=True, eq=False)
class Body:
    """An entity's pose, shape and motion. The shadow registry holds this same object, so there is only one pose."""

    guid: int
    cell: int
    x: float
    y: float
    z: float
    heading: float
    floor: float
    """The height of the floor that it last stood on, or that is below it."""
    is_creature: bool = False
    """True for a creature, which nothing can stand on."""
    state: int = 0
    flags: int = 0
    """Its description flags."""
    scale: float = 1.0
    gait: Gait = NOMINAL
    friction: float = 0.95
    elasticity: float = 0.05
    motion: Motion = STILL
    velocity: Vector = AT_REST
    """Its velocity from jumps, falls and skids, added to what `motion` gives."""
    grounded: bool = True
    wedged_seconds: float = 0.0
    """How long it has been in the air while hardly moving."""
    cache: LocalCache | None = None
    lookahead: Lookahead | None = None

    # All of these follow from `reshape`.
    shape: Shape = field(init=False)
    radius: float = field(init=False)
    height: float = field(init=False)
    extent: float = field(init=False)
    spheres: tuple[tuple[float, float], ...] = field(init=False)
    max_radius: float = field(init=False)
    """The radius of its largest sphere."""
    foot_offset: float = field(init=False)
    """The height of its lowest sphere's underside. A person's is -0.005, so people stand that far above the floor."""
    _posed: tuple[object, list[Solid]] | None = field(init=False)

    @classmethod
    def at(cls, guid: int, pose: Pose, shape: Shape = HUMAN) -> "Body":
        body = cls(guid, *pose, floor=pose.z)
        body.reshape(shape)
        return body

    @property
    def pose(self) -> Pose:
        return Pose(self.cell, self.x, self.y, self.z, self.heading)

    @property
    def can_land(self) -> bool:
        """Whether it has gravity and is not a missile. The server decides where a missile stops."""
        return self.state & (_HAS_GRAVITY | _MISSILE) == _HAS_GRAVITY

    def reshape(self, shape: Shape) -> None:
        """Sets its shape and the measures derived from it. Do not call this while it is in a registry."""
        self.shape, self.radius, self.height, self.extent = shape, shape.radius, shape.height, shape.extent
        self.spheres = shape.spheres
        self.max_radius = max(radius for _, radius in self.spheres)
        self.foot_offset = self.spheres[0][0] - self.spheres[0][1]
        self.cache = self.lookahead = self._posed = None

    def solids(self) -> list[Solid]:
        """Its collision shapes at its current pose."""
        point, model, by_meshes = (self.x, self.y, self.z), self.shape.model, bool(self.state & _HAS_MESHES)
        key = (point, self.heading, by_meshes)
        if self._posed is None or self._posed[0] != key:
            solids: list[Solid]
            if model is None:
                solids = [
                    CylinderObstacle(point, self.radius, self.height, self.guid, is_standable=not self.is_creature)
                ]
            else:
                matrix = matrix_of(Frame(point, rotation_of(self.heading)), self.shape.scale)
                solids = model.posed(matrix, self.guid, by_meshes=by_meshes, is_standable=not self.is_creature)
            self._posed = key, solids
        return self._posed[1]

    def overlaps(self, x: float, y: float, radius: float) -> bool:
        """Whether it overlaps a circle, seen from above."""
        return math.hypot(x - self.x, y - self.y) < self.radius + radius

    def gap_to(self, other: "Body") -> float:
        """The cylinder distance to another body. A guessed size counts as 0, lest we stop short of real reach."""
        radius, height = (0.0, 0.0) if other.shape.guessed else (other.radius, other.height)
        return cylinder_distance(
            (self.x, self.y, self.z), self.radius, self.height, (other.x, other.y, other.z), radius, height
        )
