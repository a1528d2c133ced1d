"""A person in the village's game data, with nothing else about."""

from app.sandbox.village import GROUND, LANDBLOCK, Model, Place, village_folder
from physics.body import Body
from physics.collision.ground import LevelGround
from physics.collision.land import LibraryLand
from physics.collision.shadows import ShadowRegistry
from physics.collision.shapes import shape_of
from physics.coordinates import Pose, landblock_origin, outdoor_pose
from physics.motion.mover import Mover
from resources.library import open_library

TICK = 1 / 30


def library():
    return open_library(village_folder())


def pose_of(where):
    """The pose of a `Place`, or of a point (east, north) on the village's level ground."""
    if not isinstance(where, Place):
        return outdoor_pose(LANDBLOCK, *where[:2], GROUND)
    east, north = landblock_origin(where.cell >> 16)
    return Pose(int(where.cell), east + where.x, north + where.y, where.z, where.heading)


def person_at(pose, data=None):
    mover = Mover(LevelGround(), ShadowRegistry(), LibraryLand(data or library()))
    body = Body.at(1, pose, shape_of(library(), Model.HUMAN))
    body.state, body.is_creature = 0x400408, True
    mover.shadows.add(body)
    mover.drop(body)
    return mover, body
