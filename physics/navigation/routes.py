"""Finding a way on foot. The search walks a stand-in with the real mover, so whatever it finds can be walked."""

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
from physics.navigation.wayfinding import Signposts
from protocol.enums import PhysicsState
from resources.library import Library

FARTHEST = 2000.0
"""Metres, as the crow flies."""
PATIENCE = 8_000
"""Spots tried in a row that come no nearer, before the search gives up."""

_GRID = 0.6
"""Finer than a person is wide, so that no square holds ground on both sides of a wall."""
_OPEN_GRID = 2.4
_STOREY = 1.2
_STRIDE = 0.4
_NEAR_ENOUGH = 0.05
_GREED = 1.5
_EASY = 150
"""Spots. Most searches end sooner, and never ask whether the goal is shut in."""
_SHUT_IN_BELOW = 1500
_PATIENCE_IF_SHUT_IN = 600
"""Not none: a shopkeeper is shut in, and can be reached across the counter."""
_LAST_STRETCH = 4.0
_NEIGHBOURS = [step for step in itertools.product((-1, 0, 1), repeat=2) if any(step)]


class _Spot(NamedTuple):
    pose: Pose
    walked: float
    before: "_Spot | None"


def find_route(
    library: Library, walker: Body, others: Iterable[Body], goal: Goal, is_wanted: Callable[[], bool] = lambda: True
) -> list[Pose]:
    """The corners of the way, from where the walker stands. It can take seconds, and loads the land that it needs."""
    land, start = LibraryLand(library), walker.pose
    if math.hypot(goal.pose.x - start.x, goal.pose.y - start.y) > FARTHEST:
        raise NoRouteError(f"It is more than {FARTHEST:,.0f} m away.")
    signposts = Signposts(land, start, goal.pose, walker.height)
    if math.isinf(signposts.distance_from(start)):
        raise NoRouteError("No doorways lead there from here.")
    shadows = ShadowRegistry()
    for other in others:
        shadows.add(other)
    mover = Mover(LevelGround(), shadows, land)
    scout = _Scout(mover, walker)
    from_goal = _Scout(mover, walker, either_way=True)
    landing = from_goal.land_at(goal.pose)
    if not goal.allows_height(landing.z):
        raise NoRouteError("There is nothing to stand on at that height.")
    way = _search(scout, _is_shut_in(from_goal, landing, goal), goal, signposts, is_wanted)
    return _straightened(scout, way)


class _Scout:
    """A stand-in for the walker, which remembers the squares that it has stood in."""

    def __init__(self, mover: Mover, walker: Body, *, either_way: bool = False) -> None:
        self._mover, self.body = mover, copy.copy(walker)
        self._stood: defaultdict[tuple[float, int, int], list[float]] = defaultdict(list)
        body = self.body
        body.state |= PhysicsState.EDGE_SLIDE.value
        step = max(body.shape.step_up, body.shape.step_down)
        body.reshape(body.shape._replace(step_up=step, step_down=step) if either_way else body.shape)

    def stand(self, pose: Pose) -> Body:
        body = self.body
        body.cell, body.x, body.y, body.z, _ = pose
        body.floor, body.grounded, body.velocity = pose.z, True, AT_REST
        return body

    def land_at(self, pose: Pose) -> Pose:
        self._mover.drop(self.stand(pose))
        return self.body.pose

    def strides(self, start: Pose, x: float, y: float) -> Iterator[Pose]:
        """Straight for a point, until it is there or gains on it no more."""
        body, left = self.stand(start), math.hypot(x - start.x, y - start.y)
        while left > _NEAR_ENOUGH:
            share = min(1.0, _STRIDE / left)
            self._mover.walk(body, (x - body.x) * share, (y - body.y) * share, 1.0)
            before, left = left, math.hypot(x - body.x, y - body.y)
            if not body.grounded or before - left < before * share / 4:
                return
            yield body.pose

    def ends_from(self, start: Pose, back_to: Goal | None = None) -> Iterator[Pose]:
        """Where it gets to in each direction, if that is somewhere new, and if asked, one that it can return from."""
        grid = _OPEN_GRID if self._mover.is_in_the_open(self.stand(start), _OPEN_GRID) else _GRID
        column, row = round(start.x / grid), round(start.y / grid)
        if not self._has_stood((grid, column, row), start.z):
            self._stood[grid, column, row].append(start.z)
        for east, north in _NEIGHBOURS:
            if self._has_stood((grid, column + east, row + north), start.z):
                continue
            *_, end = start, *self.strides(start, (column + east) * grid, (row + north) * grid)
            square = (grid, round(end.x / grid), round(end.y / grid))
            if self._has_stood(square, end.z):
                continue
            if back_to is None or grid == _OPEN_GRID or self._returns(end, start, back_to):
                self._stood[square].append(end.z)
                yield end

    def _returns(self, start: Pose, end: Pose, goal: Goal) -> bool:
        return any(
            math.dist(pose.point, end.point) < _GRID / 4 or goal.is_reached_by(self.body)
            for pose in self.strides(start, end.x, end.y)
        ) or goal.is_reached_by(self.stand(start))

    def _has_stood(self, square: tuple[float, int, int], z: float) -> bool:
        heights = self._stood.get(square)
        return heights is not None and (abs(z - heights[0]) < _STOREY or any(abs(z - at) < _STOREY for at in heights))


def _is_shut_in(scout: _Scout, landing: Pose, goal: Goal) -> Iterator[bool]:
    """Spreads out from the goal, a spot at a time, and ends with True if it runs out of room.

    Only steps that can be taken back count: a polygon lets a body out of a rock or a wall, but not in.
    """
    spots = [landing]
    for spot in itertools.islice(spots, _SHUT_IN_BELOW):
        spots += scout.ends_from(spot, back_to=goal)
        yield False
    yield len(spots) < _SHUT_IN_BELOW


def _search(
    scout: _Scout, shut_in: Iterator[bool], goal: Goal, signposts: Signposts, is_wanted: Callable[[], bool]
) -> list[Pose]:
    numbers = itertools.count()
    frontier = [(0.0, next(numbers), _Spot(scout.body.pose, 0.0, None))]
    nearest, in_vain, patience = math.inf, 0, PATIENCE
    while frontier and in_vain < patience and is_wanted():
        *_, spot = heapq.heappop(frontier)
        if ending := _last_stretch(scout, spot.pose, goal):
            return [*_way_to(spot), ending]
        in_vain += 1
        if in_vain > _EASY and next(shut_in, False):
            patience = _PATIENCE_IF_SHUT_IN
        for end in scout.ends_from(spot.pose):
            walked, left = spot.walked + math.dist(spot.pose.point, end.point), signposts.distance_from(end)
            if left < nearest:
                nearest, in_vain = left, 0
            heapq.heappush(frontier, (walked + _GREED * left, next(numbers), _Spot(end, walked, spot)))
    if not frontier:
        raise NoRouteError("Every way from here is closed.")
    raise NoRouteError(
        "It is shut in, or there is no room to stand there." if patience < PATIENCE else "No way was found."
    )


def _last_stretch(scout: _Scout, start: Pose, goal: Goal) -> Pose | None:
    """Where a walk straight at the goal is to stop, if it gets there: beside a body, or as near a point as it can."""
    if goal.distance_from(scout.stand(start)) > _LAST_STRETCH + goal.within and not goal.is_reached_by(scout.body):
        return None
    ending = None
    for pose in itertools.chain([start], scout.strides(start, goal.pose.x, goal.pose.y)):
        if goal.is_reached_by(scout.body):
            if goal.body:
                return pose
            ending = pose
    return ending


def _way_to(spot: _Spot | None) -> list[Pose]:
    way = []
    while spot:
        way.append(spot.pose)
        spot = spot.before
    return way[::-1]


def _straightened(scout: _Scout, way: list[Pose]) -> list[Pose]:
    """From each corner it aims at ever farther spots, and then closes in on the last that it can walk straight to."""
    corners, at = [way[0]], 0
    while at < len(way) - 1:
        reached, missed, leap = at + 1, len(way), 1
        while reached + 1 < missed:
            aim = min(reached + leap, len(way) - 1) if missed == len(way) else (reached + missed) // 2
            if _is_straight(scout, way[at], way[aim]):
                reached, leap = aim, leap * 2
            else:
                missed = aim
        corners.append(way[at := reached])
    return corners


def _is_straight(scout: _Scout, start: Pose, end: Pose) -> bool:
    east, north, last = end.x - start.x, end.y - start.y, start
    allowed = 2 * _NEAR_ENOUGH * math.hypot(east, north)
    for last in scout.strides(start, end.x, end.y):
        if abs((last.x - start.x) * north - (last.y - start.y) * east) > allowed:
            return False
    return math.hypot(last.x - end.x, last.y - end.y) <= _NEAR_ENOUGH and abs(last.z - end.z) < _STOREY / 2
