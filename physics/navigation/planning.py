"""Chooses the corners of a walk, with or without game data, and says whether an attack needs one."""

import copy
import math
from collections.abc import Callable

from physics.body import Body
from physics.collision.exemption import passes_through
from physics.collision.hulls import obstacles_within
from physics.collision.obstacles import around, overlapping
from physics.coordinates import Pose, is_indoors, outdoor_cell
from physics.navigation.goals import Goal, NoRouteError
from physics.navigation.routes import can_walk_straight, find_route
from protocol.enums import DescriptionFlag
from resources.library import Library

MELEE_RANGE = 4.0
"""Metres from which ACE strikes without a walk, if the target is in view."""

_SAME_ROOM = 2.5
"""Without game data, a spot this near to an entity is taken to be in its cell."""
_SAME_STOREY = 2.0
_ARROW_STRIDE = 0.25


def plan_walk(
    library: Library | None, walker: Body, others: list[Body], goal: Goal, is_wanted: Callable[[], bool]
) -> list[Pose]:
    """Returns the corners of a route, starting with the walker's pose, or none if it has arrived."""
    if library is None:
        _check_way_out(goal, walker, others)
    if goal.is_reached_by(walker):
        return []
    if library is None:
        return [walker.pose, _straight_to(goal, walker)]
    return find_route(library, walker, others, goal, is_wanted)


def can_attack_from(pose: Pose, walker: Body, fixtures: list[Body], goal: Goal, *, by_missile: bool) -> bool:
    """Returns whether the goal's body can be struck from a pose, or reached from it by the server's straight walk."""
    if goal.library is None or goal.body is None:
        return True
    walker = copy.copy(walker)
    walker.cell, walker.x, walker.y, walker.z, _ = pose
    is_in_range = by_missile or goal.distance_from(walker) <= MELEE_RANGE
    if is_in_range and goal.is_in_view(walker, goal.body) and not _is_door_between(walker, goal.body, fixtures):
        return True
    return not by_missile and can_walk_straight(goal.library, walker, fixtures, goal)


def _is_door_between(walker: Body, target: Body, fixtures: list[Body]) -> bool:
    east, north, up = target.x - walker.x, target.y - walker.y, target.z - walker.z
    length = math.hypot(east, north, up)
    doors = [each for each in fixtures if each.flags & DescriptionFlag.DOOR and not passes_through(walker, each)]
    solids = [
        solid for each in doors if math.dist(each.pose.point, walker.pose.point) < length for solid in each.solids()
    ]
    strides = math.ceil(length / _ARROW_STRIDE) if solids else 0
    shares = (stride / strides for stride in range(strides))
    points = ((walker.x + east * at, walker.y + north * at, walker.z + walker.height / 2 + up * at) for at in shares)
    boxes = (around(point, _ARROW_STRIDE / 2) for point in points)
    return any(overlapping(obstacles_within(solids, box), box) for box in boxes)


def _check_way_out(goal: Goal, walker: Body, others: list[Body]) -> None:
    """Raises `NoRouteError` if a straight walk to an outdoor goal would leave us indoors, as from a cellar."""
    if not is_indoors(walker.cell) or is_indoors(goal.pose.cell) or (goal.body and goal.is_reached_by(walker)):
        return
    # Without game data, our cell follows that of the nearest thing on our own floor.
    has_way_out = any(not is_indoors(body.cell) and abs(body.z - walker.z) <= _SAME_STOREY for body in others)
    if goal.is_reached_by(walker) or not has_way_out:
        raise NoRouteError("Without game data, the way out of here is not known.")


def _straight_to(goal: Goal, walker: Body) -> Pose:
    """Returns the end of a straight walk to the goal: for an entity, half the goal's range short of it."""
    east, north = goal.pose.x - walker.x, goal.pose.y - walker.y
    short = walker.radius + goal.within / 2 if goal.body else 0.0
    share = short / max(math.hypot(east, north), 1.0)
    x, y = goal.pose.x - east * share, goal.pose.y - north * share
    return goal.pose._replace(cell=goal.pose.cell if short <= _SAME_ROOM else outdoor_cell(x, y), x=x, y=y)
