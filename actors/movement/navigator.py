"""Navigator: runs a script's `walk_to`. It surveys, plans and walks, and plans again if the walk falls short."""

import math
from dataclasses import dataclass, field
from functools import partial

from pydantic import SkipValidation

from actors.messages.base import ActorMessage
from actors.messages.entity import USUAL_USE_RADIUS, Kind
from actors.messages.game_data import GameDataKnown
from actors.messages.items import Open
from actors.messages.movement import ChargeJump, Escape, HoldKeys, RoutePlanned, ToggleAutoRun
from actors.messages.requests import CancelRequest, Outcome, RequestFinished
from actors.messages.walking import BodiesKnown, BodiesWanted, DropPath, FollowPath, PathEnded, WalkTo
from actors.messages.world import EntityRemoved
from actors.movement.loading import Loader, ThreadLoader
from actors.runtime.actor import WorldReader, handles
from actors.runtime.bus import Bus
from physics.body import Body, Shape
from physics.coordinates import Pose, outdoor_cell
from physics.locations import Location
from physics.motion.orders import Ending
from physics.navigation.goals import Goal, NoRouteError, goal_at
from physics.navigation.routes import find_route
from protocol.enums import PhysicsState
from resources.library import Library

GIVE_UP_AFTER = 900.0
MAX_STALLS = 5
"""How many walks in a row may end where they began before the trip fails."""
PORTAL_CLEARANCE = 0.5
"""Metres kept from portals: the server tests for a touch on the line between reports, which cuts corners."""
_SAME_ROOM = 2.5
"""Without game data, a spot this near to an entity is taken to be in its cell."""
_GONE = "It is not in the landscape."
_REPLAN_ON = (Ending.ARRIVED, Ending.BLOCKED, Ending.MOTION_CHANGED)
_INTERRUPTIONS = {
    Ending.USER_INPUT: "The player took over.",
    Ending.REPLACED: "The server ordered another walk or turn.",
    Ending.TELEPORTED: "The character was teleported.",
    Ending.LEFT_WORLD: "The character is not in the world, or cannot move.",
}


@dataclass(eq=False)
class _Trip:
    request: WalkTo
    deadline: float
    is_over: bool = False
    """Read by the route search's thread, which stops when it is set."""
    opening: Open | None = None
    unopened_doors: dict[int, RequestFinished] = field(default_factory=dict)
    """The doors that would not open."""
    last_start: Pose | None = None
    stalls: int = 0
    obstacle: int | None = None


class _Planned(ActorMessage):
    """The result of a route search. No corners and no problem means that we have arrived."""

    trip: SkipValidation[_Trip]
    corners: tuple[Pose, ...] = ()
    problem: str = ""


class Navigator(WorldReader):
    def __init__(self, bus: Bus, loader: Loader | None = None) -> None:
        super().__init__(bus)
        self._loader = loader or ThreadLoader(bus)
        self._library: Library | None = None
        self._trip: _Trip | None = None
        self._surveying: list[_Trip] = []
        self._walking: list[_Trip] = []
        """The trips that await a `BodiesKnown` or a `PathEnded`. Replies come in order, and may outlive their trip."""

    @property
    def deadline(self) -> float | None:
        return self._trip.deadline if self._trip else None

    def wake(self) -> None:
        self._finish(Outcome.TIMED_OUT, f"It was not reached in {GIVE_UP_AFTER / 60:g} minutes.")

    @handles
    def _on_game_data(self, known: GameDataKnown) -> None:
        self._library = known.library

    @handles
    def _start(self, request: WalkTo) -> None:
        self._finish(Outcome.CANCELLED, "Another walk took its place.")
        self._trip = _Trip(request, self.now + GIVE_UP_AFTER)
        self._survey(self._trip)

    def _survey(self, trip: _Trip) -> None:
        self._surveying.append(trip)
        self.emit(BodiesWanted(target=trip.request.target if isinstance(trip.request.target, int) else None))

    @handles
    def _plan(self, seen: BodiesKnown) -> None:
        trip = self._surveying.pop(0)
        if trip.is_over:
            return
        target, within = trip.request.target, trip.request.within
        if seen.walker is None:
            self._finish(Outcome.NOT_SENT, _INTERRUPTIONS[Ending.LEFT_WORLD])
            return
        where: Goal | Location
        if not isinstance(target, int):
            where = target
        elif seen.target and target in self.entities:
            reach = self.entities[target].game.use_radius
            usual = reach if reach and 0 < reach < math.inf else USUAL_USE_RADIUS
            where = Goal(seen.target.pose, usual if within is None else within, seen.target, library=self._library)
        else:
            self._finish(Outcome.GONE, _GONE)
            return
        others = [body for body in seen.others if self._is_obstacle(body, trip)]
        if planned := self._loader(partial(_plan, trip, self._library, seen.walker, others, where)):
            self._walk(planned)

    def _is_obstacle(self, body: Body, trip: _Trip) -> bool:
        """Returns whether to avoid a body. Doors should open; a portal that is not the target is made solid."""
        entity = self.entities.get(body.guid)
        if entity and entity.kind is Kind.PORTAL and body.guid != trip.request.target:
            body.state &= ~PhysicsState.ETHEREAL.value
            body.reshape(Shape(max(body.radius, body.extent) + PORTAL_CLEARANCE, max(body.height, body.extent)))
        return not entity or entity.kind is not Kind.DOOR or body.guid in (*trip.unopened_doors, trip.request.target)

    @handles
    def _walk(self, planned: _Planned) -> None:
        trip, corners = planned.trip, planned.corners
        if trip.is_over:
            return
        if not corners and not planned.problem:
            self._finish(Outcome.ANSWERED)
            return
        if corners:
            has_moved = trip.last_start is None or math.dist(trip.last_start.point, corners[0].point) > 0.5
            trip.last_start, trip.stalls = corners[0], 0 if has_moved else trip.stalls + 1
        if planned.problem or trip.stalls >= MAX_STALLS:
            self._give_up(trip, planned.problem)
            return
        self._walking.append(trip)
        self.emit(RoutePlanned(points=tuple(corner.point for corner in corners)))
        self.emit(FollowPath(corners=corners[1:], run=trip.request.run))

    @handles
    def _on_path_ended(self, ended: PathEnded) -> None:
        trip = self._walking.pop(0)
        if trip.is_over:
            return
        trip.obstacle = ended.obstacle
        door = self.entities.get(ended.obstacle)
        if ended.ending not in _REPLAN_ON:
            self._finish(Outcome.CANCELLED, _INTERRUPTIONS[ended.ending])
        elif door and door.kind is Kind.DOOR and door.guid not in (*trip.unopened_doors, trip.request.target):
            trip.opening = Open(guid=door.guid, ticket=-abs(trip.request.ticket) - 1)  # Scripts' tickets are positive.
            self.emit(trip.opening)
        else:
            self._survey(trip)

    @handles
    def _on_door_result(self, finished: RequestFinished) -> None:
        trip = self._trip
        if trip is None or trip.opening is None or finished.request != trip.opening:
            return
        door, trip.opening = trip.opening.guid, None
        if finished.outcome is Outcome.CANCELLED:
            self._finish(Outcome.CANCELLED, finished.reason)
            return
        if finished.outcome is not Outcome.ANSWERED:
            trip.unopened_doors[door] = finished
        self._survey(trip)

    @handles
    def _cancel(self, cancel: CancelRequest) -> None:
        if self._trip and cancel.request == self._trip.request:
            self._finish(Outcome.CANCELLED, "It was withdrawn.")

    @handles
    def _lose_target(self, removed: EntityRemoved) -> None:
        if self._trip and removed.guid == self._trip.request.target:
            self._finish(Outcome.GONE, _GONE)

    @handles
    def _yield_to_the_player(self, pressed: HoldKeys | ToggleAutoRun | ChargeJump | Escape) -> None:
        if not isinstance(pressed, HoldKeys) or pressed.keys.moving:
            self._finish(Outcome.CANCELLED, _INTERRUPTIONS[Ending.USER_INPUT])

    def _give_up(self, trip: _Trip, problem: str) -> None:
        if trip.unopened_doors:
            guid, refusal = trip.unopened_doors.popitem()
            locked = refusal.outcome is Outcome.LOCKED
            why = "is locked." if locked else f"would not open ({refusal.outcome}). {refusal.reason}"
            self._finish(Outcome.LOCKED if locked else Outcome.NO_ROUTE, f"{self._name(guid)} is in the way, and {why}")
        else:
            self._finish(Outcome.NO_ROUTE, problem or f"{self._name(trip.obstacle)} is in the way.")

    def _name(self, guid: int | None) -> str:
        return self.entities[guid].name if guid in self.entities else "Something"

    def _finish(self, outcome: Outcome, reason: str = "") -> None:
        trip, self._trip = self._trip, None
        if trip is None:
            return
        trip.is_over = True
        if trip in self._walking:
            self.emit(DropPath())
        if trip.opening:
            self.emit(CancelRequest(request=trip.opening))
        if trip.last_start:
            self.emit(RoutePlanned(points=()))
        self.emit(RequestFinished(request=trip.request, outcome=outcome, reason=reason.strip()))


def _plan(trip: _Trip, library: Library | None, walker: Body, others: list[Body], where: Goal | Location) -> _Planned:
    try:
        goal = where if isinstance(where, Goal) else goal_at(where, trip.request.within, walker, library)
        if goal.is_reached_by(walker):
            return _Planned(trip=trip)
        if library is None:
            return _Planned(trip=trip, corners=(walker.pose, _straight_to(goal, walker)))
        return _Planned(trip=trip, corners=tuple(find_route(library, walker, others, goal, lambda: not trip.is_over)))
    except NoRouteError as problem:
        return _Planned(trip=trip, problem=str(problem))


def _straight_to(goal: Goal, walker: Body) -> Pose:
    """Returns the end of a straight walk to the goal: for an entity, half the goal's range short of it."""
    east, north = goal.pose.x - walker.x, goal.pose.y - walker.y
    short = walker.radius + goal.within / 2 if goal.body else 0.0
    share = short / max(math.hypot(east, north), 1.0)
    x, y = goal.pose.x - east * share, goal.pose.y - north * share
    return goal.pose._replace(cell=goal.pose.cell if short <= _SAME_ROOM else outdoor_cell(x, y), x=x, y=y)
