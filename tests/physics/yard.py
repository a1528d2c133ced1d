"""A small world to move bodies in. Coordinates are metres within landblock 0xA9B4."""

from physics.body import HUMAN, Body
from physics.coordinates import landblock_origin, outdoor_pose, to_wire
from physics.ground import Terrain
from physics.mover import Mover
from physics.shadows import ShadowRegistry
from physics.solids import box_shape

LANDBLOCK = 0xA9B4
EAST, NORTH = landblock_origin(LANDBLOCK)
PLAYER_STATE = 0x400408


class Yard:
    def __init__(self, height=lambda x, y: 94.0):
        heights = {
            LANDBLOCK + 0x100 * east + north: [
                height(192 * east + 24 * x, 192 * north + 24 * y) for x in range(9) for y in range(9)
            ]
            for east in (-1, 0, 1)
            for north in (-1, 0, 1)
        }
        self.shadows = ShadowRegistry()
        self.mover = Mover(Terrain(heights), self.shadows)

    def body(self, x, y, z=94.0, heading=0.0, *, shape=HUMAN, guid=None, state=PLAYER_STATE, **traits):
        body = Body.at(guid or len(self.shadows) + 1, outdoor_pose(LANDBLOCK, x, y, z, heading), shape)
        body.state = state
        for name, value in traits.items():
            setattr(body, name, value)
        self.shadows.add(body)
        return body

    def block(self, x, y, width, depth, height, *, z=94.0, heading=0.0):
        self.body(x, y, z, heading, shape=box_shape(width, depth, height), state=0x10001)

    def run(self, body, seconds, step=1 / 30):
        for _ in range(round(seconds / step)):
            self.mover.step(body, step)


def where(body):
    return to_wire(body.pose).origin
