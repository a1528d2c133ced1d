"""A cheap mover for the bodies that are too many, or too far away, to get full collision."""

import math
from dataclasses import dataclass, field

from physics.body import AT_REST, Body, Lookahead
from physics.collision.hulls import obstacles_within
from physics.collision.obstacles import Obstacle, around, overlapping
from physics.collision.slopes import STEEPEST_RISE
from physics.collision.surroundings import Surroundings, survey
from physics.coordinates import CELL_SIZE, is_indoors, outdoor_cell, wrap
from physics.motion.mover import MAX_SPEED, Mover

_LOOK_EVERY = 1.0
"""The least metres that a body moves between look-ups of the walls and the terrain around it."""
_TILE, _TILE_MARGIN = 8.0, 4.5
_MAX_TILES = 2048
_UNKNOWN: Lookahead = (0.0, 0.0, -1.0, [], None, True)
_SHORTEST_PART = 0.05
_UPRIGHT = 0.5
"""An obstacle is a wall where the vertical part of its normal is less than this."""


@dataclass(slots=True)
class DistantMover(Mover):
    """On foot, a body's top sphere slides along walls. It follows the terrain if it is on it, but takes no stairs."""

    _tiles: dict[tuple[int, ...], Surroundings] = field(default_factory=dict)
    """The surroundings of each cube of space, which all the bodies in it share."""

    def step(self, body: Body, seconds: float) -> None:
        """Takes a short cut for a body that simply walks forward, as most do."""
        _, forward, right, turn = body.motion
        if right or not (forward and body.grounded) or body.velocity != AT_REST:
            Mover.step(self, body, seconds)
            return
        if turn:
            body.heading = wrap(body.heading + turn * seconds)
        angle, stride = math.radians(body.heading), forward * body.scale * seconds
        self.walk(body, math.sin(angle) * stride, math.cos(angle) * stride, seconds)

    def walk(self, body: Body, east: float, north: float, seconds: float) -> None:
        x, y = body.x + east, body.y + north
        from_x, from_y, reach, walls, terrain, may_change_cell = body.lookahead or _UNKNOWN
        if math.hypot(x - from_x, y - from_y) > reach:
            distance = math.hypot(east, north)
            if distance > (limit := MAX_SPEED * seconds):
                x, y, distance = body.x + east * limit / distance, body.y + north * limit / distance, limit
            body.lookahead = self._look_ahead(body, max(_LOOK_EVERY, distance))
            from_x, from_y, _, walls, terrain, may_change_cell = body.lookahead
        if walls:
            x, y = _slide(body, x, y, walls)
        body.x, body.y = x, y
        if may_change_cell and self.shadows.moved(body) and not is_indoors(body.cell):
            body.cell = outdoor_cell(x, y)
        if terrain:
            body.z = body.floor = terrain[0] + terrain[1] * (x - from_x) + terrain[2] * (y - from_y)

    def _look_ahead(self, body: Body, reach: float) -> Lookahead:
        """Collects what the body could meet within `reach`, or farther if that is nothing, and updates its room."""
        x, y, (height, radius) = body.x, body.y, body.spheres[-1]
        near, top = self._surroundings(body), body.z + height
        terrain = None if is_indoors(body.cell) else self.land.surface_at(x, y)
        if terrain and abs(terrain[0] - body.z) <= reach * STEEPEST_RISE:
            terrain = terrain[0] - body.foot_offset, terrain[1], terrain[2]
            if not near.rooms:
                in_cell, on_plane = _room_in_square(body)
                far = max(reach, min(in_cell, on_plane, _TILE_MARGIN - radius))
                if not (near.outside and overlapping(near.outside, around((x, y, top), radius + far))):
                    return x, y, far, [], terrain, far > in_cell or not body.is_creature
        else:
            terrain = None
        level, rise = radius + reach, radius + (reach * math.hypot(*terrain[1:]) if terrain else 0.0)
        bounds = x - level, y - level, top - rise, x + level, y + level, top + rise
        sees_outside = near.sees_outside(body.cell, bounds)
        walls = overlapping(near.outside, bounds) if sees_outside else []
        if near.rooms:
            walls += overlapping(near.inside, bounds)
            body.cell = near.cell_at((x, y, body.z + body.spheres[0][0]), body.cell, sees_outside=sees_outside)
        for fixture in self._bodies_near(body, reach) if walls else ():  # A door has a wall beside it.
            walls += overlapping(obstacles_within(fixture.solids(), bounds), bounds)
        is_lasting = not (walls and walls[-1].guid)  # A door may open before the next step.
        return x, y, reach if is_lasting else 0.0, walls, terrain, True

    def _surroundings(self, body: Body) -> Surroundings:
        column, row, level = math.floor(body.x / _TILE), math.floor(body.y / _TILE), math.floor(body.z / _TILE)
        key = (self.land.version, body.cell, column, row, level)
        if (near := self._tiles.get(key)) is None:
            middle = (column + 0.5) * _TILE, (row + 0.5) * _TILE, (level + 0.5) * _TILE
            centre = body.x, body.y, body.z + body.spheres[0][0]
            near = survey(self.land, body.cell, centre, around(middle, _TILE / 2 + _TILE_MARGIN))
            if len(self._tiles) >= _MAX_TILES:
                del self._tiles[next(iter(self._tiles))]
            if not near.cell_unknown:  # The next body may be inside its room.
                self._tiles[key] = near
        return near


def _room_in_square(body: Body) -> tuple[float, float]:
    """Returns how far a body can move before it touches another outdoor cell, and before it crosses a diagonal."""
    east, north = body.x % CELL_SIZE, body.y % CELL_SIZE
    to_edge = CELL_SIZE / 2 - max(abs(east - CELL_SIZE / 2), abs(north - CELL_SIZE / 2))
    return to_edge - body.extent, min(abs(east - north), abs(east + north - CELL_SIZE)) * 0.7


def _slide(body: Body, x: float, y: float, walls: list[Obstacle]) -> tuple[float, float]:
    """Returns where a move to a point ends. After each short part of it, the sphere is pushed out of the walls."""
    height, radius = body.spheres[-1]
    east, north, x, y, z = x - body.x, y - body.y, body.x, body.y, body.z + height
    parts = int(math.hypot(east, north) / (0.8 * radius + _SHORTEST_PART)) + 1
    for _ in range(parts):
        start, point, touched = (x, y, z), (x + east / parts, y + north / parts, z), []
        for wall in walls:
            gap, away_east, away_north, up = wall.gap(point, radius, start)
            if gap < radius and -_UPRIGHT < up < _UPRIGHT:
                point = (point[0] + away_east * (radius - gap), point[1] + away_north * (radius - gap), z)
                touched.append(wall)
        if len(touched) > 1 and any(wall.gap(point, radius, start)[0] < radius / 2 for wall in touched):
            break  # One wall of a sharp corner has pushed it into the other.
        x, y, _ = point
    return x, y
