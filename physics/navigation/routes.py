"""Finds a route on foot by A* search. It moves a copy of the body with the real mover, so every route is walkable."""

import copy
import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from physics.body import AT_REST, Body
from physics.collision.ground import LevelGround
from physics.collision.land import LibraryLand
from physics.collision.shadows import ShadowRegistry
from physics.coordinates import Pose
from physics.motion.mover import Mover
from physics.navigation.goals import Goal, NoRouteError
from physics.navigation.wayfinding import DoorwayDistances
from protocol.enums import PhysicsState
from resources.library import Library

MAX_DISTANCE = 2000.0
"""The longest straight-line distance to a goal, in metres."""
MAX_STALLED_NODES = 8_000
"""The search gives up after this many nodes in a row come no nearer to the goal."""

_GRID = 0.6
"""The search grid's spacing. It is narrower than a person, so no square has ground on both sides of a wall."""
_OPEN_GRID = 2.4
_STOREY = 1.2
_STRIDE = 0.4
_NEAR_ENOUGH = 0.05
_HEURISTIC_WEIGHT = 1.5
_CHECK_ENCLOSURE_AFTER = 150
"""Stalled nodes before the search checks whether the goal is enclosed. Most searches end sooner."""
_ENCLOSED_BELOW = 1500
_MAX_STALLED_IF_ENCLOSED = 600
"""The stall limit for an enclosed goal. Not 0: an enclosed shopkeeper can be reached across the counter."""
_FINAL_APPROACH = 4.0
_NEIGHBOURS = [step for step in itertools.product((-1, 0, 1), repeat=2) if any(step)]


class _Node(NamedTuple):
    pose: Pose
    walked: float
    previous: "_Node | None"


def find_route(
    library: Library, walker: Body, others: Iterable[Body], goal: Goal, is_wanted: Callable[[], bool] = lambda: True
) -> list[Pose]:
    """Returns the corners of a route from the walker to the goal. It can take seconds, and loads the land it needs."""
    land, start = LibraryLand(library), walker.pose
    if math.hypot(goal.pose.x - start.x, goal.pose.y - start.y) > MAX_DISTANCE:
        raise NoRouteError(f"It is more than {MAX_DISTANCE:,.0f} m away.")
    doors = DoorwayDistances(land, start, goal.pose, walker.height)
    if math.isinf(doors.distance_from(start)):
        raise NoRouteError("No doorways lead there from here.")
    mover = _mover_among(others, land)
    trial = _TrialBody(mover, walker)
    from_goal = _TrialBody(mover, walker, reversible=True)
    landing = from_goal.land_at(goal.pose)
    if not goal.allows_height(landing.z):
        raise NoRouteError("There is nothing to stand on at that height.")
    route = _search(trial, _is_enclosed(from_goal, landing, goal), goal, doors, is_wanted)
    return _straightened(trial, route)


def can_walk_straight(library: Library, walker: Body, others: Iterable[Body], goal: Goal) -> bool:
    """Returns whether walking straight at the goal reaches it, if need be by sliding along what is in the way."""
    trial = _TrialBody(_mover_among(others, LibraryLand(library)), walker)
    is_near = math.hypot(goal.pose.x - walker.x, goal.pose.y - walker.y) <= MAX_DISTANCE
    return is_near and any(goal.is_reached_by(trial.body) for _ in trial.strides(walker.pose, goal.pose.x, goal.pose.y))


def _mover_among(bodies: Iterable[Body], land: LibraryLand) -> Mover:
    shadows = ShadowRegistry()
    for body in bodies:
        shadows.add(body)
    return Mover(LevelGround(), shadows, land)


class _TrialBody:
    """A copy of the walker that tries out moves, and remembers the grid squares that it has visited."""

    def __init__(self, mover: Mover, walker: Body, *, reversible: bool = False) -> None:
        self._mover, self.body = mover, copy.copy(walker)
        self._visited: defaultdict[tuple[float, int, int], list[float]] = defaultdict(list)
        body = self.body
        body.state |= PhysicsState.EDGE_SLIDE.value
        step = max(body.shape.step_up, body.shape.step_down)
        body.reshape(body.shape._replace(step_up=step, step_down=step) if reversible else body.shape)

    def stand(self, pose: Pose) -> Body:
        body = self.body
        body.cell, body.x, body.y, body.z, _ = pose
        body.floor, body.grounded, body.velocity = pose.z, True, AT_REST
        return body

    def land_at(self, pose: Pose) -> Pose:
        self._mover.drop(self.stand(pose))
        return self.body.pose

    def strides(self, start: Pose, x: float, y: float) -> Iterator[Pose]:
        """Walks straight at a point, yielding each pose, until it arrives or stops making progress."""
        body, left = self.stand(start), math.hypot(x - start.x, y - start.y)
        while left > _NEAR_ENOUGH:
            share = min(1.0, _STRIDE / left)
            self._mover.walk(body, (x - body.x) * share, (y - body.y) * share, 1.0)
            previous, left = left, math.hypot(x - body.x, y - body.y)
            if not body.grounded or previous - left < previous * share / 4:
                return
            yield body.pose

    def neighbours(self, start: Pose, back_to: Goal | None = None) -> Iterator[Pose]:
        """Yields the unvisited poses one grid step away. With `back_to`, only those from which it can walk back."""
        grid = _OPEN_GRID if self._mover.is_in_the_open(self.stand(start), _OPEN_GRID) else _GRID
        column, row = round(start.x / grid), round(start.y / grid)
        if not self._is_visited((grid, column, row), start.z):
            self._visited[grid, column, row].append(start.z)
        for east, north in _NEIGHBOURS:
            if self._is_visited((grid, column + east, row + north), start.z):
                continue
            *_, end = start, *self.strides(start, (column + east) * grid, (row + north) * grid)
            square = (grid, round(end.x / grid), round(end.y / grid))
            if self._is_visited(square, end.z):
                continue
            if back_to is None or grid == _OPEN_GRID or self._returns(end, start, back_to):
                self._visited[square].append(end.z)
                yield end

    def _returns(self, start: Pose, end: Pose, goal: Goal) -> bool:
        return any(
            math.dist(pose.point, end.point) < _GRID / 4 or goal.is_reached_by(self.body)
            for pose in self.strides(start, end.x, end.y)
        ) or goal.is_reached_by(self.stand(start))

    def _is_visited(self, square: tuple[float, int, int], z: float) -> bool:
        heights = self._visited.get(square)
        return heights is not None and (abs(z - heights[0]) < _STOREY or any(abs(z - at) < _STOREY for at in heights))


def _is_enclosed(trial: _TrialBody, landing: Pose, goal: Goal) -> Iterator[bool]:
    """Flood-fills from the goal, yielding False for each node, and lastly whether it ran out of room.

    Only reversible steps count, since a polygon lets a body out of a rock or a wall, but not in.
    """
    nodes = [landing]
    for node in itertools.islice(nodes, _ENCLOSED_BELOW):
        nodes += trial.neighbours(node, back_to=goal)
        yield False
    yield len(nodes) < _ENCLOSED_BELOW


def _search(
    trial: _TrialBody, enclosed: Iterator[bool], goal: Goal, doors: DoorwayDistances, is_wanted: Callable[[], bool]
) -> list[Pose]:
    numbers = itertools.count()
    frontier = [(0.0, next(numbers), _Node(trial.body.pose, 0.0, None))]
    nearest, stalled, max_stalled = math.inf, 0, MAX_STALLED_NODES
    while frontier and stalled < max_stalled and is_wanted():
        *_, node = heapq.heappop(frontier)
        if ending := _final_approach(trial, node.pose, goal):
            return [*_route_to(node), ending]
        stalled += 1
        if stalled > _CHECK_ENCLOSURE_AFTER and next(enclosed, False):
            max_stalled = _MAX_STALLED_IF_ENCLOSED
        for end in trial.neighbours(node.pose):
            walked, left = node.walked + math.dist(node.pose.point, end.point), doors.distance_from(end)
            if left < nearest:
                nearest, stalled = left, 0
            heapq.heappush(frontier, (walked + _HEURISTIC_WEIGHT * left, next(numbers), _Node(end, walked, node)))
    if not frontier:
        raise NoRouteError("Every way from here is closed.")
    raise NoRouteError(
        "It is shut in, or there is no room to stand there." if max_stalled < MAX_STALLED_NODES else "No way was found."
    )


def _final_approach(trial: _TrialBody, start: Pose, goal: Goal) -> Pose | None:
    """Walks straight at the goal. Returns where to stop (beside a body, or nearest a point), or None if it fails."""
    if goal.distance_from(trial.stand(start)) > _FINAL_APPROACH + goal.within and not goal.is_reached_by(trial.body):
        return None
    ending = None
    for pose in itertools.chain([start], trial.strides(start, goal.pose.x, goal.pose.y)):
        if goal.is_reached_by(trial.body):
            if goal.body:
                return pose
            ending = pose
    return ending


def _route_to(node: _Node | None) -> list[Pose]:
    route = []
    while node:
        route.append(node.pose)
        node = node.previous
    return route[::-1]


def _straightened(trial: _TrialBody, route: list[Pose]) -> list[Pose]:
    """Removes needless corners. From each corner it finds the farthest straight walk by doubling, then bisecting."""
    corners, at = [route[0]], 0
    while at < len(route) - 1:
        reached, missed, leap = at + 1, len(route), 1
        while reached + 1 < missed:
            aim = min(reached + leap, len(route) - 1) if missed == len(route) else (reached + missed) // 2
            if _is_straight(trial, route[at], route[aim]):
                reached, leap = aim, leap * 2
            else:
                missed = aim
        corners.append(route[at := reached])
    return corners


def _is_straight(trial: _TrialBody, start: Pose, end: Pose) -> bool:
    east, north, last = end.x - start.x, end.y - start.y, start
    allowed = 2 * _NEAR_ENOUGH * math.hypot(east, north)
    for last in trial.strides(start, end.x, end.y):
        if abs((last.x - start.x) * north - (last.y - start.y) * east) > allowed:
            return False
    return math.hypot(last.x - end.x, last.y - end.y) <= _NEAR_ENOUGH and abs(last.z - end.z) < _STOREY / 2
