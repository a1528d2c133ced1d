"""Scenery's solids as bodies in the world frame."""

import math

import numpy as np

from physics.body import Body, Shape
from physics.coordinates import outdoor_pose
from physics.hulls import Mesh, obstacles_within
from physics.obstacles import around
from physics.shapes import Model
from protocol.enums import PhysicsState
from resources.scenery import Block, Scenery

_SIDES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def box_shape(width: float, depth: float, height: float) -> Shape:
    corners = np.array([(x * width / 2, y * depth / 2, z) for x in (-1, 1) for y in (-1, 1) for z in (0, height)])
    mesh, radius = Mesh(corners[np.ravel(_SIDES)], tuple(range(0, 25, 4)), True), math.hypot(width, depth) / 2
    return Shape(radius, height, model=Model(((mesh, np.eye(4)),), extent=radius))


class _Box(Body):
    def overlaps(self, x: float, y: float, radius: float) -> bool:
        faces = obstacles_within(self.solids(), around((x, y, self.z), self.height + radius))
        return any(math.isfinite(face.floor(x, y, radius)) for face in faces)


def obstacles_of(scenery: Scenery) -> list[Body]:
    bodies = []
    for number, solid in enumerate(scenery.solids):
        is_block = isinstance(solid, Block)
        shape = box_shape(solid.width, solid.depth, solid.height) if is_block else Shape(solid.radius, solid.height)
        pose = outdoor_pose(scenery.landblock, solid.x, solid.y, solid.z, solid.heading if is_block else 0.0)
        bodies.append((_Box if is_block else Body).at(0x7F000000 + number, pose, shape))
        bodies[-1].state = PhysicsState.HAS_PHYSICS_BSP.value | PhysicsState.STATIC.value
    return bodies
