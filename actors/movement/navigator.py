"""A script's walk: it looks around, plans a route and follows it, and plans again after a surprise."""

import math
from functools import partial

from actors.messages.base import ActorMessage
from actors.messages.entity import USUAL_USE_RADIUS, Kind
from actors.messages.items import Open
from actors.messages.movement import RoutePlanned
from actors.messages.requests import Outcome, RequestFinished
from actors.messages.walking import BodiesKnown, BodiesWanted, DropPath, FollowPath, PathEnded, WalkTo
from actors.requests.policy import Order, Policy, State, Steps, Stop, request_steps
from actors.requests.task import RequestError, RequestTask, not_sent
from physics.body import Body, Shape
from physics.coordinates import Pose, is_indoors, outdoor_cell
from physics.locations import Location
from physics.motion.orders import Ending
from physics.navigation.goals import Goal, NoRouteError, goal_at
from physics.navigation.routes import find_route
from protocol.enums import PhysicsState

GIVE_UP_AFTER = 900.0
MAX_STALLS = 5
"""How many walks in a row may end where they began before the trip fails."""
PORTAL_CLEARANCE = 0.5
"""Metres kept from portals: the server tests for a touch on the line between reports, which cuts corners."""
_SAME_ROOM = 2.5
"""Without game data, a spot this near to an entity is taken to be in its cell."""
_SAME_STOREY = 2.0
_GONE = "It is not in the landscape."
_REPLAN_ON = (Ending.ARRIVED, Ending.BLOCKED, Ending.MOTION_CHANGED)
_INTERRUPTIONS = {
    Ending.USER_INPUT: "The player took over.",
    Ending.REPLACED: "The server ordered another walk or turn.",
    Ending.TELEPORTED: "The character was teleported.",
    Ending.LEFT_WORLD: "The character is not in the world, or cannot move.",
}


class _Planned(ActorMessage):
    """The result of a route search. No corners and no problem means that we have arrived."""

    trip: object
    corners: tuple[Pose, ...] = ()
    problem: str = ""


_STOPS = (Stop.ESCAPE, Stop.KEY_PRESSED, Stop.TELEPORTED, Stop.DIED)


@request_steps(Policy("walk", Order.REPLACE, _STOPS, receives=(BodiesKnown, _Planned, PathEnded)))
def _walk_to(request: WalkTo, task: RequestTask) -> Steps[None]:
    trip = _Trip(request, task)
    try:
        while corners := (yield from trip.plan()):
            yield from trip.follow(corners)
    finally:
        if trip.last_start:
            task.world.emit(RoutePlanned(points=()))


class _Trip:
    def __init__(self, request: WalkTo, task: RequestTask) -> None:
        self._request, self._task, self._world = request, task, task.world
        self._guid = request.target if isinstance(request.target, int) else None
        self._deadline = task.world.now + GIVE_UP_AFTER
        self._unopened_doors: dict[int, RequestFinished] = {}
        self._stalls = 0
        self._obstacle: int | None = None
        self.last_start: Pose | None = None

    def plan(self) -> Steps[tuple[Pose, ...]]:
        """Returns the corners of a route from where we are, or none if we have arrived."""
        task, request = self._task, self._request
        task.log.clear()
        self._world.emit(BodiesWanted(target=self._guid))
        while not (seen := next(iter(task.received(BodiesKnown)), None)):
            yield None
        self._check()
        if seen.walker is None:
            raise not_sent(_INTERRUPTIONS[Ending.LEFT_WORLD])
        goal = self._goal_at(seen.target) if isinstance(request.target, int) else request.target
        others = [body for body in seen.others if self._is_obstacle(body)]
        self._world.load(partial(self._search, seen.walker, others, goal))
        yield from task.wait(lambda: self._planned() or self._must_end(), self._deadline)
        self._check()
        (planned,) = self._planned()
        if planned.corners:
            has_moved = self.last_start is None or math.dist(self.last_start.point, planned.corners[0].point) > 0.5
            self.last_start, self._stalls = planned.corners[0], 0 if has_moved else self._stalls + 1
        if planned.problem or (planned.corners and self._stalls >= MAX_STALLS):
            raise self._no_route(planned.problem)
        return planned.corners

    def follow(self, corners: tuple[Pose, ...]) -> Steps[None]:
        """Walks until the route ends or is blocked, and tries to open a door that blocks it."""
        task, world = self._task, self._world
        world.emit(RoutePlanned(points=tuple(corner.point for corner in corners)))
        world.emit(FollowPath(corners=corners[1:], run=self._request.run))
        yield from task.wait(lambda: task.received(PathEnded) or self._must_end(), self._deadline)
        if not task.received(PathEnded):
            world.emit(DropPath())
        while not (ended := next(iter(task.received(PathEnded)), None)):
            yield None
        self._check()
        if ended.ending not in _REPLAN_ON:
            raise RequestError(Outcome.CANCELLED, _INTERRUPTIONS[ended.ending])
        self._obstacle, door = ended.obstacle, world.entities.get(ended.obstacle)
        if door and door.kind is Kind.DOOR and door.guid not in (*self._unopened_doors, self._guid):
            opening = yield from task.call(Open(guid=door.guid))
            if opening.outcome is Outcome.CANCELLED:
                raise RequestError(opening.outcome, opening.reason)
            if opening.outcome is not Outcome.ANSWERED:
                self._unopened_doors[door.guid] = opening

    def _planned(self) -> list[_Planned]:
        """An earlier trip's search may end after that trip has."""
        return [each for each in self._task.received(_Planned) if each.trip is self]

    def _must_end(self) -> bool:
        return self._task.must_stop or (self._guid is not None and self._guid not in self._world.entities)

    def _check(self) -> None:
        self._task.check_stop()
        if self._must_end():
            raise RequestError(Outcome.GONE, _GONE)
        if self._world.now >= self._deadline:
            raise RequestError(Outcome.TIMED_OUT, f"It was not reached in {GIVE_UP_AFTER / 60:g} minutes.")

    def _goal_at(self, body: Body | None) -> Goal:
        if body is None:
            raise RequestError(Outcome.GONE, _GONE)
        reach = self._world.entities[body.guid].game.use_radius
        usual = reach if reach and 0 < reach < math.inf else USUAL_USE_RADIUS
        within = usual if self._request.within is None else self._request.within
        return Goal(body.pose, within, body, library=self._world.library)

    def _is_obstacle(self, body: Body) -> bool:
        """Returns whether to avoid a body. Doors should open; a portal that is not the target is made solid."""
        entity = self._world.entities.get(body.guid)
        if entity and entity.kind is Kind.PORTAL and body.guid != self._guid:
            body.state &= ~PhysicsState.ETHEREAL.value
            body.reshape(Shape(max(body.radius, body.extent) + PORTAL_CLEARANCE, max(body.height, body.extent)))
        return not entity or entity.kind is not Kind.DOOR or body.guid in (*self._unopened_doors, self._guid)

    def _no_route(self, problem: str) -> RequestError:
        if not self._unopened_doors:
            return RequestError(Outcome.NO_ROUTE, problem or f"{self._name(self._obstacle)} is in the way.")
        guid, refusal = self._unopened_doors.popitem()
        if refusal.outcome is Outcome.LOCKED:
            return RequestError(Outcome.LOCKED, f"{self._name(guid)} is in the way, and is locked.")
        why = f"{self._name(guid)} is in the way, and would not open ({refusal.outcome}). {refusal.reason}"
        return RequestError(Outcome.NO_ROUTE, why.strip())

    def _name(self, guid: int | None) -> str:
        return self._world.entities[guid].name if guid in self._world.entities else "Something"

    def _search(self, walker: Body, others: list[Body], where: Goal | Location) -> _Planned:
        """Runs on another thread, and gives up when the request no longer runs."""
        library = self._world.library
        try:
            goal = where if isinstance(where, Goal) else goal_at(where, self._request.within, walker, library)
            if library is None:
                _check_way_out(goal, walker, others)
            if goal.is_reached_by(walker):
                return _Planned(trip=self)
            if library is None:
                return _Planned(trip=self, corners=(walker.pose, _straight_to(goal, walker)))
            route = find_route(library, walker, others, goal, lambda: self._task.state is State.RUNNING)
            return _Planned(trip=self, corners=tuple(route))
        except NoRouteError as problem:
            return _Planned(trip=self, problem=str(problem))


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
