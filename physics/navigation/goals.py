"""Where a walk is to end, and whether a body is there."""

import math
from typing import NamedTuple

from physics.body import Body
from physics.collision.blocks import load_block
from physics.collision.land import IMPASSABLE, LibraryLand
from physics.collision.obstacles import around
from physics.collision.sightline import sweep
from physics.coordinates import Pose, is_indoors
from physics.locations import Location
from resources.library import Library

POINT_RADIUS = 0.5
PLACE_RADIUS = 3.0
"""The arrival radius for a location with no height, such as map coordinates, where a tree may well stand."""

_SAME_FLOOR = 1.5


class NoRouteError(Exception):
    """No route to the goal was found. The message is a sentence that says why."""


class Goal(NamedTuple):
    pose: Pose
    within: float
    body: Body | None = None
    """The target entity, if any. Distance is then measured as the server does, and no wall may be in between."""
    any_height: bool = False
    anywhere_in_cell: bool = False
    library: Library | None = None

    def distance_from(self, walker: Body) -> float:
        if self.body:
            return walker.gap_to(self.body)
        return math.hypot(walker.x - self.pose.x, walker.y - self.pose.y)

    def is_reached_by(self, walker: Body) -> bool:
        if self.anywhere_in_cell:
            return walker.cell == self.pose.cell
        if self.distance_from(walker) > self.within:
            return False
        if self.body:
            return self.is_in_view(walker, self.body)
        return self.allows_height(walker.z)

    def allows_height(self, z: float) -> bool:
        return bool(self.any_height or self.anywhere_in_cell or self.body) or abs(z - self.pose.z) <= _SAME_FLOOR

    def is_in_view(self, walker: Body, target: Body) -> bool:
        if self.library is None:
            return True
        eye = (walker.x, walker.y, walker.z + walker.spheres[-1][0])
        aim = (target.x, target.y, target.z + max(0.75 * target.height, 0.1))
        share, _ = sweep(self.library, walker.cell, eye, aim, 0.02)
        return (1 - share) * math.dist(eye, aim) <= min(target.radius, 0.2) + 0.15  # It may be set into a wall.


def goal_at(location: Location, within: float | None, walker: Body, library: Library | None) -> Goal:
    """Builds the goal for a written location. With game data, it loads the land there."""
    cell, point, z = location
    if library and is_indoors(cell):
        block = load_block(library, cell >> 16)
        room = block.room(cell) if block else None
        if room is None:
            raise NoRouteError(f"The game data has no cell 0x{cell:08X}.")
        if point is None:
            west, south, bottom, east, north, _ = room.bounds
            return Goal(Pose(cell, (west + east) / 2, (south + north) / 2, bottom), 0.0, anywhere_in_cell=True)
    if point is None:
        raise NoRouteError(f"Without game data, nothing says where cell 0x{cell:08X} is.")
    height = walker.z if z is None else z
    if library:
        land = LibraryLand(library)
        if not is_indoors(cell):
            ground = land.surface_at(*point)
            if ground is IMPASSABLE:
                raise NoRouteError("It is out at sea.")
            height = max(ground[0], -math.inf if z is None else z) if ground else height
        cell = _cell_holding(land, cell, (*point, height + walker.spheres[0][0]))
    usual = PLACE_RADIUS if z is None else POINT_RADIUS
    return Goal(Pose(cell, *point, height), usual if within is None else within, any_height=z is None or not library)


def _cell_holding(land: LibraryLand, written: int, point: tuple[float, float, float]) -> int:
    """The room that really contains a point, since people edit a location's numbers without changing its cell."""
    block = land.block(written >> 16)
    if block is None:
        return written
    if is_indoors(written):
        rooms = block.rooms_holding(point, written) or block.rooms_holding(point, None)
    else:
        rooms = [room for room in block.building_rooms_within(around(point, 0.0)) if room.holds(*point)]
    return rooms[0].id if rooms else written
