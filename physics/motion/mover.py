"""The one place that moves a body. Keys, server orders and interpolation all end here."""

import math
from dataclasses import dataclass, field

from physics.body import AT_REST, Body, LocalCache
from physics.collision.exemption import passes_through
from physics.collision.ground import Ground
from physics.collision.hulls import obstacles_within
from physics.collision.land import Land
from physics.collision.obstacles import Bounds, Obstacle, overlapping
from physics.collision.pieces import AIRBORNE_STEP, fly_substep, walk_substep
from physics.collision.shadows import ShadowRegistry
from physics.collision.slopes import STEEPEST_RISE
from physics.collision.space import Space, can_stand_on
from physics.collision.surroundings import survey
from physics.coordinates import EPSILON, Pose, Vector, is_indoors, outdoor_cell, to_world_axes, wrap
from physics.motion.abilities import GRAVITY
from protocol.enums import DescriptionFlag, PhysicsState

MAX_SPEED = 50.0
MIN_SPEED = 0.25

_SUBSTEP_FRACTION = 0.9
"""The longest substep, as a fraction of the radius of the body's first sphere."""
_MIN_SUBSTEP = 0.05
_CACHE_RADIUS = 3.0
"""Metres that a body can move before its `LocalCache` is rebuilt."""
_WEDGED_BELOW, _WEDGED_AFTER = 1.5, 0.6
"""A body in the air that is slower than this speed for this many seconds is wedged. Free flight never is."""
_HAS_GRAVITY = PhysicsState.GRAVITY.value
_DOOR = DescriptionFlag.DOOR.value
_MISSILE = PhysicsState.MISSILE.value


@dataclass(slots=True)
class Mover:
    """Moves bodies, colliding them with one `Land` and with the bodies in one registry."""

    ground: Ground
    """The fallback for where the land is not loaded."""
    shadows: ShadowRegistry
    land: Land = field(default_factory=Land)
    ignoring_creatures: bool = False
    ignoring_guesses: bool = False
    """Whether to pass through guessed shapes other than doors. The real ones may be smaller, or hang overhead."""
    last_hit: Obstacle | None = None
    """The obstacle that the latest move hit, if any."""

    def step(self, body: Body, seconds: float) -> None:
        _, forward, right, turn = body.motion
        if turn:
            body.heading = wrap(body.heading + turn * seconds)
        if not body.grounded:
            self._fly(body, seconds)
            return
        east, north = to_world_axes(body.heading, right * body.scale, forward * body.scale)
        if body.velocity != AT_REST:
            skid_east, skid_north, _ = _limited(body.velocity)
            retained = (1.0 - body.friction) ** seconds
            body.velocity = (skid_east * retained, skid_north * retained, 0.0)
            east, north = east + skid_east, north + skid_north
        if east or north:
            self.walk(body, east * seconds, north * seconds, seconds)

    def walk(self, body: Body, east: float, north: float, seconds: float) -> None:
        """Moves a body on foot: sliding round obstacles, taking steps, and falling off ledges unless EDGE_SLIDE."""
        distance = math.hypot(east, north)
        if distance > MAX_SPEED * seconds:
            share = MAX_SPEED * seconds / distance
            east, north, distance = east * share, north * share, distance * share
        self.last_hit = None
        if self._cross_open_ground(body, east, north, distance):
            return
        substeps = _substep_count(body, distance)
        for _ in range(substeps):
            space = self._space(body, distance / substeps)
            self.last_hit = walk_substep(space, east / substeps, north / substeps) or self.last_hit
            self._update_cell(space)
            if not body.grounded:
                body.velocity = (east / seconds, north / seconds, 0.0)
                break

    def place(self, body: Body, pose: Pose) -> None:
        """Puts a body exactly at a pose, ignoring obstacles. Above the ground, a body with gravity starts to fall."""
        body.cell, body.x, body.y, body.z, body.heading = pose
        body.floor, body.cache, body.lookahead, body.wedged_seconds = pose.z, None, None, 0.0
        self.shadows.moved(body)
        if body.can_land:
            floor, *_ = self._space(body, 0.0).floor(body.x, body.y, body.z + body.spheres[0][1])
            body.grounded = body.z - floor <= AIRBORNE_STEP and body.velocity[2] <= 0
        else:
            body.grounded = body.velocity == AT_REST

    def drop(self, body: Body) -> None:
        """Stands a body on the terrain, or on a floor within a step of its feet, and updates its cell."""
        body.cache = None
        space = self._space(body, 0.0)
        floor, *_ = space.floor(body.x, body.y, body.z + body.shape.step_up)
        if math.isfinite(floor):
            body.z, body.floor, body.grounded = floor, floor, True
        self._update_cell(space)

    def is_in_the_open(self, body: Body, wanted: float) -> bool:
        """Whether a body can move `wanted` metres, under three, in any direction and meet only terrain."""
        if is_indoors(body.cell) or self._bodies_near(body, _CACHE_RADIUS):
            return False
        if cache := self._valid_cache(body):
            travelled = math.hypot(body.x - cache.x, body.y - cache.y, body.z - cache.z)
            if cache.clearance + travelled <= wanted:  # The nearest cached obstacle is still too near.
                return False
        body.cache = self._build_cache(body, _CACHE_RADIUS)
        return body.cache.clearance > wanted

    def _cross_open_ground(self, body: Body, east: float, north: float, distance: float) -> bool:
        """The fast path for a short step over bare terrain, as most are. Returns False if it does not apply."""
        x, y, cache = body.x + east, body.y + north, self._valid_cache(body)
        if (
            cache is None
            or distance > 2 * body.max_radius
            or math.hypot(x - cache.x, y - cache.y, body.z - cache.z) >= cache.clearance
            or self._bodies_near(body, distance)
        ):
            return False
        terrain = self.land.surface_at(x, y)
        floor = (terrain[0] - body.foot_offset, terrain[1], terrain[2]) if terrain else self.ground.under(body, x, y)
        if not can_stand_on(floor, body):
            return False
        body.x, body.y = x, y
        body.z = body.floor = floor[0]
        if self.shadows.moved(body):
            body.cell = outdoor_cell(x, y)
        return True

    def _fly(self, body: Body, seconds: float) -> None:
        east, north, up = _limited(body.velocity)
        gravity = GRAVITY if body.state & _HAS_GRAVITY else 0.0
        east, north, rise = east * seconds, north * seconds, up * seconds - gravity * seconds * seconds / 2
        body.velocity = (east / seconds, north / seconds, up - gravity * seconds)
        self.last_hit, start = None, (body.x, body.y, body.z)
        if body.state & _MISSILE:  # The server says where it stops.
            body.x, body.y, body.z = body.x + east, body.y + north, body.z + rise
            if self.shadows.moved(body) and not is_indoors(body.cell):
                body.cell = outdoor_cell(body.x, body.y)
        else:
            distance = math.hypot(east, north, rise)
            substeps = _substep_count(body, distance)
            move = (east / substeps, north / substeps, rise / substeps)
            for _ in range(substeps):
                space = self._space(body, distance / substeps)
                self.last_hit = fly_substep(space, move) or self.last_hit
                self._update_cell(space)
        is_slow = body.can_land and math.dist(start, (body.x, body.y, body.z)) < _WEDGED_BELOW * seconds
        body.wedged_seconds = body.wedged_seconds + seconds if is_slow and not body.grounded else 0.0
        # A body wedged between steep slopes counts as standing, so that it can jump out.
        if body.wedged_seconds > _WEDGED_AFTER or (not gravity and body.velocity == AT_REST):
            body.grounded, body.velocity, body.wedged_seconds = True, AT_REST, 0.0

    def _space(self, body: Body, distance: float) -> Space:
        """Collects what a body could hit in a move of at most `distance`."""
        cache = self._valid_cache(body)
        if (
            cache is None
            or math.hypot(body.x - cache.x, body.y - cache.y, body.z - cache.z) + distance > cache.reach
            or (cache.surroundings.cell_unknown and self.land.block(body.cell >> 16))  # Any step may find a room.
        ):
            cache = body.cache = self._build_cache(body, max(_CACHE_RADIUS, distance))
        near, bounds = cache.surroundings, _swept_bounds(body, distance)
        sees_outside = near.sees_outside(body.cell, bounds)
        obstacles = overlapping(near.inside, bounds) + (overlapping(near.outside, bounds) if sees_outside else [])
        for other in self._bodies_near(body, distance + body.max_radius / 2):
            obstacles += obstacles_within(other.solids(), bounds)
        return Space(body, obstacles, near, sees_outside, self.land, self.ground)

    def _valid_cache(self, body: Body) -> LocalCache | None:
        cache = body.cache
        return cache if cache and cache.version == self.land.version and cache.cell == body.cell else None

    def _build_cache(self, body: Body, reach: float) -> LocalCache:
        x, y, bounds = body.x, body.y, _swept_bounds(body, reach)
        near = survey(self.land, body.cell, _centre(body), bounds, trust_cell=body.cache is not None)
        clearance = 0.0 if is_indoors(body.cell) else reach
        boxes = [each.bounds for each in near.outside] + [room.bounds for room in near.rooms]
        for west, south, _, east, north, _ in boxes:
            if clearance <= 0:
                break
            gap = math.hypot(max(west - x, x - east, 0.0), max(south - y, y - north, 0.0))
            clearance = min(clearance, gap - body.max_radius)
        return LocalCache(x, y, body.z, body.cell, self.land.version, reach, clearance, near)

    def _bodies_near(self, body: Body, distance: float) -> list[Body]:
        if self.ignoring_creatures:
            nearby = self.shadows.fixtures_near(body, distance)
        else:
            nearby = self.shadows.near(body.x, body.y, body.max_radius + distance)
        return nearby and [each for each in nearby if each is not body and not self._passes(body, each)]

    def _passes(self, body: Body, other: Body) -> bool:
        is_ignored = self.ignoring_guesses and other.shape.guessed and not other.flags & _DOOR
        return is_ignored or passes_through(body, other) or self._is_in_other_space(body, other)

    def _is_in_other_space(self, body: Body, other: Body) -> bool:
        """Whether a dungeon separates two bodies. Its coordinates can overlap those of neighbouring landblocks."""
        is_apart = body.cell >> 16 != other.cell >> 16
        return is_apart and (self.land.is_in_dungeon(body.pose) or self.land.is_in_dungeon(other.pose))

    def _update_cell(self, space: Space) -> None:
        body, near = space.body, space.near
        self.shadows.moved(body)
        if near.cell_unknown and not near.rooms:
            body.cell = self.ground.indoor_cell(body)
        else:
            body.cell = near.cell_at(_centre(body), body.cell, sees_outside=space.sees_outside)


def _centre(body: Body) -> Vector:
    """The centre of a body's lowest sphere, which decides its cell."""
    return body.x, body.y, body.z + body.spheres[0][0]


def _swept_bounds(body: Body, distance: float) -> Bounds:
    """The box around all that a body could touch or stand on in a move of `distance`, even if pushed aside."""
    level, top = distance + 1.5 * body.max_radius, body.z + body.spheres[-1][0] + body.max_radius
    below, above = body.shape.step_down + distance, body.shape.step_up + distance * STEEPEST_RISE
    return (
        body.x - level,
        body.y - level,
        body.z + body.foot_offset - below - EPSILON,
        body.x + level,
        body.y + level,
        top + above,
    )


def _substep_count(body: Body, distance: float) -> int:
    return max(1, math.ceil(distance / max(body.spheres[0][1] * _SUBSTEP_FRACTION, _MIN_SUBSTEP)))


def _limited(velocity: Vector) -> Vector:
    speed = math.hypot(*velocity)
    if speed < MIN_SPEED:
        return AT_REST
    share = min(1.0, MAX_SPEED / speed)
    return velocity[0] * share, velocity[1] * share, velocity[2] * share
