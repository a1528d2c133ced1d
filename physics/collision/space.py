"""Collision queries for one move of one body: where it can stand, and what it would hit."""

import math
from typing import NamedTuple

from physics.body import Body
from physics.collision.ground import Ground
from physics.collision.land import Land
from physics.collision.obstacles import NO_FLOOR, Obstacle
from physics.collision.slopes import is_walkable
from physics.collision.surroundings import SEAM, Surroundings
from physics.coordinates import EPSILON, Vector, is_indoors
from resources.world.terrain import Slope

_NONE: Slope = (NO_FLOOR, 0.0, 0.0)


class Contact(NamedTuple):
    depth: float
    normal: Vector
    obstacle: Obstacle


class Space(NamedTuple):
    """The obstacles and ground around a body for one move. Heights are those of the body's origin."""

    body: Body
    obstacles: list[Obstacle]
    near: Surroundings
    sees_outside: bool
    land: Land
    ground: Ground
    """The fallback for where the land is not loaded."""

    def floor(self, x: float, y: float, highest: float) -> Slope:
        """The highest surface to stand on at a point, up to `highest`. Higher ground counts: nothing is under it."""
        body = self.body
        radius, limit = body.spheres[0][1], highest + body.foot_offset + EPSILON
        top = NO_FLOOR
        for each in self.obstacles:
            if each.bounds[5] > top < (height := each.floor(x, y, radius)) <= limit:
                top = height
        top -= body.foot_offset
        ground = self._ground(x, y, is_supported=top >= body.z - body.shape.step_down)
        if ground[0] > highest and is_indoors(body.cell) and not self.near.cell_unknown:
            ground = _NONE  # The way out lies below the terrain.
        return ground if ground[0] > top else (top, 0.0, 0.0)

    def contact(self, x: float, y: float, z: float) -> Contact | None:
        """The deepest contact if the body were at that point. A body inside a door may leave, but not go deeper."""
        body, deepest = self.body, None
        for height, radius in body.spheres:
            centre, start = (x, y, z + height), (body.x, body.y, body.z + height)
            for each in self.obstacles:
                gap, east, north, up = each.gap(centre, radius, start)
                if gap < radius - EPSILON:
                    before = each.gap(start, radius, start)[0]
                    depth = (radius if before > radius - 2 * EPSILON else before) - gap
                    if depth > (deepest.depth if deepest else 1e-9):
                        deepest = Contact(depth, (east, north, up), each)
        return deepest

    def nearest_supported(self, x: float, y: float) -> tuple[float, float] | None:
        """The point nearest to (x, y) that is still supported by what the body stands on now."""
        body = self.body
        radius, underside = body.spheres[0][1], body.z + body.foot_offset
        supports = [each for each in self.obstacles if abs(each.floor(body.x, body.y, radius) - underside) < radius]
        if not supports:
            return None
        distance, east, north = min(each.level_gap(x, y) for each in supports)
        over = distance - radius + EPSILON
        return (x - east * over, y - north * over) if over > 0 else None

    def encloses(self, x: float, y: float, z: float) -> bool:
        """Whether the body may be at a point. False if it is outside every room and no exit is near."""
        near = self.near
        return self.sees_outside or near.cell_unknown or bool(near.room_at((x, y, z + self.body.spheres[0][0]), SEAM))

    def _ground(self, x: float, y: float, *, is_supported: bool) -> Slope:
        body, near = self.body, self.near
        if near.cell_unknown:
            return self.ground.under(body, x, y)
        if not self.sees_outside or (is_supported and near.room_at((x, y, body.z + body.spheres[0][0]))):
            return _NONE
        terrain = self.land.surface_at(x, y)
        return (terrain[0] - body.foot_offset, terrain[1], terrain[2]) if terrain else self.ground.under(body, x, y)


def can_stand_on(floor: Slope, body: Body) -> bool:
    return body.z - body.shape.step_down - EPSILON <= floor[0] < math.inf and is_walkable(floor)
