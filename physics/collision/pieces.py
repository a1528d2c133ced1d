"""One substep of a move, on foot or in the air. Each `_substep` function returns the obstacle hit, if any.

A substep is shorter than the body's radius. The body is tested at the end point and pushed out of whatever it overlaps
there, which makes it slide.
"""

import math

from physics.body import AT_REST, Body
from physics.collision.obstacles import NO_FLOOR, Face, Obstacle
from physics.collision.slopes import STEEPEST_RISE, is_walkable, normal_of
from physics.collision.space import Contact, Space, can_stand_on
from physics.coordinates import EPSILON, Vector
from protocol.enums import PhysicsState

AIRBORNE_STEP = 0.04

_ATTEMPTS = 6
_OVERHEAD = 0.1
"""A contact whose normal has a smaller horizontal part than this is overhead: a body cannot slide out from it."""
_EDGE_SLIDE = PhysicsState.EDGE_SLIDE.value

_Point = tuple[float, float]


def walk_substep(space: Space, east: float, north: float) -> Obstacle | None:
    body, hits = space.body, list[Obstacle]()
    slope = math.hypot(east, north) * STEEPEST_RISE
    # If there is no room for it on top of a step, the step is a wall.
    for rise in (max(body.shape.step_up, slope), 0.0):
        if spot := _find_foothold(space, east, north, body.z + rise, hits):
            body.x, body.y, body.z = spot
            body.floor = body.z
            break
    else:
        _step_off(space, body.x + east, body.y + north)
    return hits[0] if hits else None


def fly_substep(space: Space, move: Vector) -> Obstacle | None:
    body, hit = space.body, None
    x, y, z = body.x + move[0], body.y + move[1], body.z + move[2]
    highest = body.z + max(AIRBORNE_STEP, math.hypot(move[0], move[1]) * STEEPEST_RISE)
    for _ in range(_ATTEMPTS):
        floor = space.floor(x, y, highest)
        if floor[0] == math.inf:
            x, y, body.velocity = body.x, body.y, (0.0, 0.0, body.velocity[2])
            continue
        is_down = z <= floor[0] and body.can_land
        z = floor[0] if is_down else z
        contact = space.contact(x, y, z)
        if contact is None:
            break
        hit = contact.obstacle
        x, y, z = (along + out * contact.depth for along, out in zip((x, y, z), contact.normal, strict=True))
        _bounce(body, contact.normal, body.elasticity)
    else:
        body.velocity = AT_REST
        return hit
    if not space.encloses(x, y, z):
        body.velocity = AT_REST
        return hit
    body.x, body.y, body.z = x, y, z
    body.floor = body.floor if floor[0] == NO_FLOOR else floor[0]
    body.grounded = is_down and is_walkable(floor)
    if body.grounded:
        body.velocity = (body.velocity[0], body.velocity[1], 0.0)
    elif is_down:  # Too steep to stand on: what is left of the fall carries the body downhill.
        _bounce(body, normal_of(floor), 0.0)
    return hit


def _find_foothold(space: Space, east: float, north: float, highest: float, hits: list[Obstacle]) -> Vector | None:
    """Finds the point nearest to the end of the move at which the body can stand, or None."""
    body, length = space.body, math.hypot(east, north)
    aim: _Point | None = (body.x + east, body.y + north)
    for _ in range(_ATTEMPTS):
        if aim is None or math.hypot(aim[0] - body.x, aim[1] - body.y) > length + body.max_radius / 2:
            return None
        x, y = aim
        floor = space.floor(x, y, highest)
        if can_stand_on(floor, body):
            contact = space.contact(x, y, floor[0])
            if contact is None:
                is_backward = (x - body.x) * east + (y - body.y) * north < -EPSILON * length
                return None if is_backward else (x, y, floor[0])
            hits.append(contact.obstacle)
            aim = _clear_of(body, contact, x, y)
        elif floor[0] < body.z and not body.state & _EDGE_SLIDE:
            return None
        elif not is_walkable(floor) and floor[0] >= body.z - body.shape.step_down:
            aim = _along(body, x, y, floor[1], floor[2])
        else:
            aim = space.nearest_supported(x, y)
    return None


def _clear_of(body: Body, contact: Contact, x: float, y: float) -> _Point | None:
    if not isinstance(contact.obstacle, Face):
        # Round things are passed along their tangent, as on the server. Pushing out would speed a body round them.
        _, east, north = contact.obstacle.level_gap(body.x, body.y)
        if (x - body.x) * east + (y - body.y) * north < -1e-9:
            return _along(body, x, y, east, north)
    east, north, _ = contact.normal
    level = math.hypot(east, north)
    if level < _OVERHEAD:
        return None
    push = contact.depth / level**2
    return x + east * push, y + north * push


def _along(body: Body, x: float, y: float, east: float, north: float) -> _Point:
    """Returns the move's end point after removing its component along (east, north). Head on, no move is left."""
    share = ((x - body.x) * east + (y - body.y) * north) / (east * east + north * north)
    x, y = x - share * east, y - share * north
    return (x, y) if math.hypot(x - body.x, y - body.y) > EPSILON else (body.x, body.y)


def _step_off(space: Space, x: float, y: float) -> None:
    """Steps off a ledge into the air. With EDGE_SLIDE, only if something steep blocks a floor within one step down."""
    body = space.body
    floor = space.floor(x, y, body.z)
    may_fall = floor[0] < body.z - EPSILON and (can_stand_on(floor, body) or not body.state & _EDGE_SLIDE)
    if may_fall and space.encloses(x, y, body.z) and not space.contact(x, y, body.z):
        body.x, body.y, body.grounded = x, y, False


def _bounce(body: Body, normal: Vector, elasticity: float) -> None:
    east, north, up = body.velocity
    into = min(east * normal[0] + north * normal[1] + up * normal[2], 0.0) * (1 + elasticity)
    body.velocity = (east - into * normal[0], north - into * normal[1], up - into * normal[2])
