"""Scenery's solids as obstacles in the world frame."""

import math

from physics.body import Box, Cylinder
from physics.coordinates import landblock_origin
from resources.scenery import Block, Scenery


def obstacles_of(scenery: Scenery) -> list[Cylinder]:
    east, north = landblock_origin(scenery.landblock)
    obstacles: list[Cylinder] = []
    for solid in scenery.solids:
        x, y = east + solid.x, north + solid.y
        if isinstance(solid, Block):
            half_width, half_depth = solid.width / 2, solid.depth / 2
            radius = math.hypot(half_width, half_depth)
            obstacles.append(Box(x, y, solid.z, radius, solid.height, half_width, half_depth, solid.heading))
        else:
            obstacles.append(Cylinder(x, y, solid.z, solid.radius, solid.height))
    return obstacles
