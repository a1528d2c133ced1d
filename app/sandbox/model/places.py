"""Converts the various ways of giving a location into poses."""

import itertools
import math
from collections.abc import Iterator

from app.failures import BadInputError
from app.sandbox.model.world import World
from app.sandbox.village import GROUND, LANDBLOCK, SPAWN, Place, Spot
from physics.coordinates import LANDBLOCK_SIZE, Pose, heading_of, is_indoors, landblock_origin, outdoor_pose, to_wire
from physics.locations import LocationError, parse_placement

Location = tuple[float, float] | tuple[float, float, float] | str | Pose
"""Metres east and north of the spawn point, perhaps with a heading; a written location; or a pose."""

_FIRST_ISOLATED_LANDBLOCK = 0x4040
_LANDBLOCKS_APART = 3
_ISOLATED_ROWS = 25


def pose_at(spot: Spot | Place) -> Pose:
    """Returns the pose of one of the village's own spots."""
    if isinstance(spot, Place):
        east, north = landblock_origin(spot.cell >> 16)
        return Pose(int(spot.cell), east + spot.x, north + spot.y, spot.z, spot.heading)
    east, north, heading = spot
    return outdoor_pose(LANDBLOCK, east, north, GROUND, heading)


def resolve(world: World, where: Location, heading: float = 0.0) -> Pose:
    """Converts a location to a pose. One without a height is put on the ground."""
    if isinstance(where, Pose):
        return where
    if isinstance(where, str):
        return _parse_location(world, where, heading)
    if len(where) not in (2, 3) or not all(map(math.isfinite, where)):
        raise BadInputError(f"A place is metres east and north of the spawn point, and perhaps a heading: not {where}.")
    east, north, heading = (*where, heading)[:3]
    pose = pose_at((SPAWN[0] + east, SPAWN[1] + north, heading))
    if not all(0 <= metres <= LANDBLOCK_SIZE for metres in to_wire(pose).origin[:2]):
        raise BadInputError(f"{where} is off the map.")
    return world.on_the_ground(pose)


def _parse_location(world: World, text: str, heading: float) -> Pose:
    try:
        (cell, point, z), rotation = parse_placement(text)
    except LocationError as error:
        raise BadInputError(str(error)) from None
    if point is None or (z is None and is_indoors(cell)):
        raise BadInputError(f"{text} is an indoor cell: give a point in it too, as /loc does.")
    pose = Pose(cell, *point, GROUND if z is None else z, heading_of(rotation) if rotation else heading)
    return world.on_the_ground(pose) if z is None else pose


def isolated_places() -> Iterator[Pose]:
    """Yields poses on level ground far from the village, out of sight of each other. After 625 they repeat."""
    steps = range(0, _LANDBLOCKS_APART * _ISOLATED_ROWS, _LANDBLOCKS_APART)
    for column, row in itertools.cycle(itertools.product(steps, steps)):
        yield outdoor_pose(_FIRST_ISOLATED_LANDBLOCK + (column << 8) + row, 96.0, 96.0, GROUND)
