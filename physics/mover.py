"""The one function that moves a body. Keys, server orders and interpolation all end here."""

import math
from dataclasses import dataclass

from physics.abilities import GRAVITY
from physics.body import AT_REST, Body, Cylinder
from physics.coordinates import EPSILON, Pose, Vector, is_indoors, outdoor_cell, to_world_axes, wrap
from physics.exemption import passes_through
from physics.ground import Ground, Surface, is_walkable, normal_of
from physics.shadows import ShadowRegistry
from protocol.enums import DescriptionFlag, PhysicsState

MAX_SPEED = 50.0
MIN_SPEED = 0.25
AIRBORNE_STEP = 0.04
_ATTEMPTS = 3
_SMALLEST_PIECE = 0.1
_ROUNDING = 1e-9
_HAS_GRAVITY = PhysicsState.GRAVITY.value
_EDGE_SLIDE = PhysicsState.EDGE_SLIDE.value
_DOOR = DescriptionFlag.DOOR.value
_MISSILE = PhysicsState.MISSILE.value


@dataclass(slots=True)
class Mover:
    """Moves bodies over one ground, among one set of obstacles."""

    ground: Ground
    shadows: ShadowRegistry
    ignoring_creatures: bool = False
    ignoring_guesses: bool = False
    """Passes through guessed shapes, but for doors: the real ones may be smaller, or hang overhead."""
    last_hit: Cylinder | None = None
    """What the latest move slid against, for probes."""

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
            kept = (1.0 - body.friction) ** seconds
            body.velocity = (skid_east * kept, skid_north * kept, 0.0)
            east, north = east + skid_east, north + skid_north
        if east or north:
            self.walk(body, east * seconds, north * seconds, seconds)

    def walk(self, body: Body, east: float, north: float, seconds: float) -> None:
        """Along the ground: sliding round obstacles, up and down steps, and off ledges unless it has EDGE_SLIDE."""
        distance = math.hypot(east, north)
        if distance > MAX_SPEED * seconds:
            share = MAX_SPEED * seconds / distance
            east, north, distance = east * share, north * share, distance * share
        obstacles = self._obstacles(body, distance)
        x, y = body.x + east, body.y + north
        # Most steps are short and over open ground, and need none of the rest.
        if obstacles or distance > body.radius or not _stand(body, x, y, self.ground.under(body, x, y)):
            pieces = _pieces(body, distance)
            for _ in range(pieces):
                self._walk_piece(body, east / pieces, north / pieces, obstacles)
                if not body.grounded:
                    body.velocity = (east / seconds, north / seconds, 0.0)
                    break
        self._settle(body)

    def place(self, body: Body, pose: Pose) -> None:
        """Exactly there, whatever is in the way. Above the ground, a body with gravity starts to fall."""
        body.cell, body.x, body.y, body.z, body.heading = pose
        body.floor = pose.z
        self.shadows.moved(body)
        floor = self._floor(body, body.x, body.y, body.z + AIRBORNE_STEP, self._obstacles(body, 0.0))
        body.grounded = body.z - floor[0] <= AIRBORNE_STEP and body.velocity[2] <= 0
        if not _can_land(body):
            body.grounded = body.velocity == AT_REST

    def _obstacles(self, body: Body, distance: float) -> list[Cylinder]:
        self.last_hit = None
        if self.ignoring_creatures:
            nearby = self.shadows.fixtures_near(body, distance)
        else:
            nearby = self.shadows.near(body.x, body.y, body.radius + distance)
        if not nearby or body.state & _MISSILE:
            return []
        return [
            each for each in nearby if each is not body and not (isinstance(each, Body) and self._passes(body, each))
        ]

    def _passes(self, body: Body, other: Body) -> bool:
        return passes_through(body, other) or (self.ignoring_guesses and other.guessed and not other.flags & _DOOR)

    def _walk_piece(self, body: Body, east: float, north: float, obstacles: list[Cylinder]) -> None:
        reach = body.z + body.step_up
        for _ in range(_ATTEMPTS):
            east, north = self._slide(body, east, north, reach, obstacles)
            x, y = body.x + east, body.y + north
            floor = self._floor(body, x, y, reach, obstacles)
            if _stand(body, x, y, floor):
                return
            if floor[0] < body.z and not body.state & _EDGE_SLIDE:
                body.x, body.y, body.floor, body.grounded = x, y, floor[0], False
                return
            east, north = _along(east, north, _edge(body, floor, obstacles))

    def _fly(self, body: Body, seconds: float) -> None:
        east, north, up = _limited(body.velocity)
        pull = GRAVITY if body.state & _HAS_GRAVITY else 0.0
        rise = up * seconds - pull * seconds * seconds / 2
        body.velocity = (east, north, up - pull * seconds)
        distance = math.hypot(east, north) * seconds
        obstacles = self._obstacles(body, distance)
        pieces = _pieces(body, math.hypot(distance, rise))
        for _ in range(pieces):
            self._fly_piece(body, (east * seconds / pieces, north * seconds / pieces, rise / pieces), obstacles)
        if not pull and body.velocity == AT_REST:
            body.grounded = True
        self._settle(body)

    def _fly_piece(self, body: Body, move: Vector, obstacles: list[Cylinder]) -> None:
        reach = body.z + AIRBORNE_STEP
        east, north = self._slide(body, move[0], move[1], reach, obstacles)
        if lost := math.hypot(east - move[0], north - move[1]):
            _rebound(body, ((east - move[0]) / lost, (north - move[1]) / lost, 0.0), body.elasticity)
        x, y = body.x + east, body.y + north
        floor = self._floor(body, x, y, reach, obstacles)
        ceiling = min(
            (each.z for each in obstacles if each.z >= body.z + body.height and each.overlaps(x, y, body.radius)),
            default=math.inf,
        )
        body.x, body.y, body.z, body.floor = x, y, body.z + move[2], floor[0]
        if body.z + body.height > ceiling:
            body.z = ceiling - body.height - EPSILON
            _rebound(body, (0.0, 0.0, -1.0), body.elasticity)
        if body.z <= floor[0] and _can_land(body):
            body.z = floor[0]
            body.grounded = is_walkable(floor)
            if body.grounded:
                body.velocity = (body.velocity[0], body.velocity[1], 0.0)
            else:  # Too steep to stand on: what is left of the fall carries the body downhill.
                _rebound(body, normal_of(floor), 0.0)

    def _slide(
        self, body: Body, east: float, north: float, reach: float, obstacles: list[Cylinder]
    ) -> tuple[float, float]:
        """What is left of a move once the part that leads into obstacles is taken out. Nothing, if it is wedged."""
        walls = [
            each
            for each in obstacles
            if each.z < body.z + body.height and each.z + each.height > (body.z if each.is_creature else reach)
        ]
        for _ in range(_ATTEMPTS):
            for wall in walls:
                if wall.overlaps(body.x + east, body.y + north, body.radius):
                    out_east, out_north, _ = wall.outward(body.x, body.y)
                    # A body that a door has shut on may leave, but not go deeper.
                    if east * out_east + north * out_north < -_ROUNDING:
                        east, north = _along(east, north, (out_east, out_north))
                        self.last_hit = wall
                        break
            else:
                return east, north
        return 0.0, 0.0

    def _floor(self, body: Body, x: float, y: float, reach: float, obstacles: list[Cylinder]) -> Surface:
        floor = self.ground.under(body, x, y)
        for each in obstacles:
            if floor[0] < each.z + each.height <= reach and not each.is_creature and each.overlaps(x, y, body.radius):
                floor = (each.z + each.height, 0.0, 0.0)
        return floor

    def _settle(self, body: Body) -> None:
        may_have_crossed = self.shadows.moved(body)
        if is_indoors(body.cell):
            body.cell = self.ground.indoor_cell(body)
        elif may_have_crossed:
            body.cell = outdoor_cell(body.x, body.y)


def _stand(body: Body, x: float, y: float, floor: Surface) -> bool:
    """Moves it there, if it can walk onto that floor."""
    height = floor[0]
    if height < body.z - body.step_down or not is_walkable(floor):
        return False
    body.x, body.y = x, y
    body.z = body.floor = height
    return True


def _can_land(body: Body) -> bool:
    """The server says where a missile stops."""
    return bool(body.state & _HAS_GRAVITY) and not body.state & _MISSILE


def _pieces(body: Body, distance: float) -> int:
    """No piece is longer than the body's radius, so that it cannot step through anything."""
    return 1 if distance <= body.radius else math.ceil(distance / max(body.radius, _SMALLEST_PIECE))


def _edge(body: Body, refused: Surface, obstacles: list[Cylinder]) -> tuple[float, float]:
    """The horizontal direction across the edge of what a body can walk on: up a slope, or off its support."""
    if not is_walkable(refused):
        return refused[1], refused[2]
    for each in obstacles:
        if each.z + each.height == body.z and each.overlaps(body.x, body.y, body.radius):
            return each.outward(body.x, body.y)[:2]
    return 0.0, 0.0


def _along(east: float, north: float, across: tuple[float, float]) -> tuple[float, float]:
    squared = across[0] ** 2 + across[1] ** 2
    if not squared:
        return 0.0, 0.0
    share = (east * across[0] + north * across[1]) / squared
    return east - share * across[0], north - share * across[1]


def _limited(velocity: Vector) -> Vector:
    speed = math.hypot(*velocity)
    if speed < MIN_SPEED:
        return AT_REST
    share = min(1.0, MAX_SPEED / speed)
    return velocity[0] * share, velocity[1] * share, velocity[2] * share


def _rebound(body: Body, normal: Vector, elasticity: float) -> None:
    east, north, up = body.velocity
    into = min(east * normal[0] + north * normal[1] + up * normal[2], 0.0) * (1 + elasticity)
    body.velocity = (east - into * normal[0], north - into * normal[1], up - into * normal[2])
