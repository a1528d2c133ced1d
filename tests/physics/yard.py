"""A small world to move bodies in. Coordinates are metres within landblock 0xA9B4."""

import math
from itertools import count

import numpy as np

from physics.body import HUMAN, Body
from physics.collision.blocks import Block
from physics.collision.ground import LevelGround
from physics.collision.hulls import Boxes, Mesh, StaticSolids
from physics.collision.land import Land
from physics.collision.shadows import ShadowRegistry
from physics.collision.shapes import Model, Shape
from physics.coordinates import CELL_SIZE, landblock_origin, outdoor_cell, outdoor_pose, to_wire
from physics.motion.mover import Mover
from resources.world.terrain import square_of

LANDBLOCK = 0xA9B4
EAST, NORTH = landblock_origin(LANDBLOCK)
PLAYER_STATE = 0x400408


def land_of(heights):
    """Land with the given vertex heights for each landblock, and no objects or water."""
    land = Land()
    for key, block in heights.items():
        squares = [square_of(block, 8 * (key >> 8) + x, 8 * (key & 0xFF) + y) for x in range(8) for y in range(8)]
        land.blocks[key] = Block(
            None, key, False, False, tuple(squares), (None,) * 64, StaticSolids(()), range(0), (), Boxes(())
        )
    return land


def box_shape(width, depth, height):
    corners = np.array([(x * width / 2, y * depth / 2, z) for x in (-1, 1) for y in (-1, 1) for z in (0, height)])
    sides = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
    mesh, radius = Mesh(corners[np.ravel(sides)], tuple(range(0, 25, 4)), True), math.hypot(width, depth) / 2
    return Shape(radius, height, model=Model(((mesh, np.eye(4)),), extent=radius))


class Yard:
    def __init__(self, height=lambda x, y: 94.0):
        heights = {
            LANDBLOCK + 0x100 * east + north: [
                height(192 * east + 24 * x, 192 * north + 24 * y) for x in range(9) for y in range(9)
            ]
            for east in (-1, 0, 1)
            for north in (-1, 0, 1)
        }
        self.shadows, self._guids = ShadowRegistry(), count(1)
        self.mover = Mover(LevelGround(), self.shadows, land_of(heights))

    def body(self, x, y, z=94.0, heading=0.0, *, shape=HUMAN, guid=None, state=PLAYER_STATE, **traits):
        body = Body.at(guid or next(self._guids), outdoor_pose(LANDBLOCK, x, y, z, heading), shape)
        body.state = state
        for name, value in traits.items():
            setattr(body, name, value)
        self.shadows.add(body)
        return body

    def block(self, x, y, width, depth, height, *, z=94.0, heading=0.0):
        self.body(x, y, z, heading, shape=box_shape(width, depth, height), state=0x10001)

    def cells_of(self, body):
        """The cells under which the registry lists a body."""
        return [outdoor_cell(x * CELL_SIZE, y * CELL_SIZE) for x, y in self.shadows._listings[body].cells]

    def run(self, body, seconds, step=1 / 30):
        for _ in range(round(seconds / step)):
            self.mover.step(body, step)


def where(body):
    return to_wire(body.pose).origin
