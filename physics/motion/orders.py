"""Walks and turns that the server orders: one driver for our body and all others.

An order only chooses the body's motion for the next step. The mover does the rest, so nothing is tweened or snapped.
"""

import math
from abc import ABC, abstractmethod
from enum import Enum, StrEnum, auto
from typing import ClassVar, Literal

from physics.body import Body, Shape
from physics.collision.shadows import ShadowRegistry
from physics.coordinates import EPSILON, bearing, from_wire, shortest_turn, to_world_axes
from physics.motion.locomotion import (
    BACKWARD_FACTOR,
    READY,
    RUN_SPEED,
    RUN_TURN_FACTOR,
    RUNNING,
    WALKING,
    Motion,
)
from protocol.enums import MoveFlag
from protocol.messages.movement import (
    LARGEST_F32,
    Interpreted,
    Movement,
    MoveParameters,
    MoveToObject,
    MoveToPosition,
    Position,
    TurnToObject,
)

WALK_TIMEOUT = 15.0
"""Seconds after which ACE stops waiting for an ordered walk to arrive."""
WALK_WITHIN = 30.0
"""A body moves forward only while it faces its goal to within this many degrees."""
FINISH_WITHIN = 5.0
BRAKING = 20.0
"""The deceleration at the end of a walk in m/s², down to `ARRIVAL_SPEED` above the goal's own speed."""
ARRIVAL_SPEED = 0.5
STICKY_GAP = 0.3
STICKY_SECONDS = 1.0
_COAST, _COAST_BEYOND = 0.2, 20.0
"""A body exactly on course skips steering for this many seconds when this many metres away. It saves CPU in crowds."""
_POINT = Shape(0.0, 0.0)

OrderName = Literal["walk", "turn", "stick", "path"]


class Ending(StrEnum):
    ARRIVED = "arrived"
    USER_INPUT = "user-input"
    MOTION_CHANGED = "motion-changed"
    REPLACED = "replaced"
    TARGET_GONE = "target-gone"
    OUT_OF_REACH = "out-of-reach"
    STRAYED = "strayed"
    TIMED_OUT = "timed-out"
    TELEPORTED = "teleported"
    LEFT_WORLD = "left-world"
    LAPSED = "lapsed"
    BLOCKED = "blocked"


class WalkMode(Enum):
    APPROACH = auto()
    BACK_OFF = auto()
    FLEE = auto()


def choose_walk_mode(parameters: MoveParameters, distance: float) -> WalkMode | None:
    """Whether to approach, back off or flee. None if the body is already at the right distance."""
    towards = parameters.flags & MoveFlag.MOVE_TOWARDS.value
    away = parameters.flags & MoveFlag.MOVE_AWAY.value
    if away and not towards:
        return WalkMode.FLEE if distance < parameters.min_distance else None
    if distance > parameters.distance_to_object:
        return WalkMode.APPROACH
    return WalkMode.BACK_OFF if away and distance - parameters.min_distance < EPSILON else None


def should_run(parameters: MoveParameters, distance: float) -> bool:
    flags = MoveFlag(parameters.flags)
    far = distance - parameters.distance_to_object > parameters.walk_run_threshold
    return MoveFlag.CAN_CHARGE in flags or (MoveFlag.CAN_RUN in flags and (far or MoveFlag.CAN_WALK not in flags))


def turning(error: float, rate: float, seconds: float) -> float:
    """The turn speed in degrees a second, up to `rate`, that closes `error` without overshooting."""
    wanted = error / seconds
    return rate if wanted > rate else -rate if wanted < -rate else wanted


def _error_to(body: Body, target: Body) -> float:
    east, north = target.x - body.x, target.y - body.y
    return shortest_turn(body.heading, bearing(east, north)) if math.hypot(east, north) > EPSILON else 0.0


class Order(ABC):
    name: ClassVar[OrderName]
    running = False
    goal: Body | None = None
    """Where a walk leads: its target, or a point."""
    target: Body | None = None
    """The live object that the order follows, if any."""

    @abstractmethod
    def steer(self, body: Body, seconds: float) -> Motion | Ending: ...

    def next_order(self) -> "Order | None":
        """The order that follows when this one arrives, if any."""
        return None


class Turn(Order):
    """Turns to `heading`. With a target, `heading` is relative to the target's bearing when the turn begins."""

    name = "turn"

    def __init__(self, heading: float, speed: float, target: Body | None = None, then: Order | None = None) -> None:
        self.target = target
        self._heading = heading
        self._final: float | None = None
        self._pace = RUN_TURN_FACTOR * speed
        self._then = then

    def steer(self, body: Body, seconds: float) -> Motion | Ending:
        if self._final is None:
            self._final = self._heading + (body.heading + _error_to(body, self.target) if self.target else 0.0)
        error = shortest_turn(body.heading, self._final)
        if abs(error) <= EPSILON:
            return Ending.ARRIVED
        return Motion(READY, 0.0, 0.0, turning(error, body.gait.turn * self._pace, seconds))

    def next_order(self) -> Order | None:
        return self._then


class Stick(Order):
    """Faces the target and holds a small gap to it, for a second."""

    name = "stick"
    target: Body

    def __init__(self, target: Body, run_rate: float | None) -> None:
        self.target = target
        self._speed = 5 * RUN_SPEED * run_rate if run_rate else 15.0
        self._left = STICKY_SECONDS

    def steer(self, body: Body, seconds: float) -> Motion | Ending:
        self._left -= seconds
        if self._left < 0:
            return Ending.LAPSED
        target = self.target
        error = _error_to(body, target)
        turn = turning(error, body.gait.turn * RUN_TURN_FACTOR, seconds)
        gap = math.hypot(target.x - body.x, target.y - body.y) - body.radius - target.radius - STICKY_GAP
        speed = min(max(gap / seconds, -self._speed), self._speed) / body.scale
        right, forward = to_world_axes(error - turn * seconds, 0.0, speed)
        return Motion(READY, forward, right, turn)


class Walk(Order):
    name = "walk"
    goal: Body

    def __init__(self, body: Body, goal: Body, parameters: MoveParameters, run_rate: float, *, live: bool) -> None:
        self.target = goal if live else None
        self.goal = goal
        self._parameters = parameters
        self._run_rate = run_rate
        self._between_surfaces = bool(parameters.flags & MoveFlag.USE_SPHERES)
        self._start = (body.x, body.y, body.z)
        self._mode = choose_walk_mode(parameters, self._distance(body))
        self._moving_away = self._mode in (WalkMode.FLEE, WalkMode.BACK_OFF)
        self._may_stray = parameters.fail_distance < LARGEST_F32
        self.running = should_run(parameters, self._distance(body))
        pace = _pace(parameters.speed)
        self._turn_rate = body.gait.turn * pace * (RUN_TURN_FACTOR if self.running else 1.0)
        if self._mode is WalkMode.BACK_OFF:
            self._command = WALKING
            self._speed = -body.gait.walk * BACKWARD_FACTOR * pace * (run_rate if self.running else 1)
        elif self.running:
            self._command, self._speed = RUNNING, body.gait.run * run_rate * pace
        else:
            self._command, self._speed = WALKING, body.gait.walk * pace
        self._straight_on = Motion(self._command, self._speed)
        self._coasting = 0.0
        stopping = (self._speed * body.scale) ** 2 / (2 * BRAKING)
        self._far = parameters.distance_to_object + body.radius + goal.radius + stopping
        """The horizontal distance beyond which the exact distance to the goal is not needed."""

    def steer(self, body: Body, seconds: float) -> Motion | Ending:
        if self._coasting > 0:
            self._coasting -= seconds
            return self._straight_on
        goal = self.goal
        if self._may_stray and math.dist(self._start, (body.x, body.y, body.z)) > self._parameters.fail_distance:
            return Ending.STRAYED
        east, north = goal.x - body.x, goal.y - body.y
        ahead, speed = math.hypot(east, north), self._speed
        error = shortest_turn(body.heading, math.degrees(math.atan2(east, north))) if ahead > EPSILON else 0.0
        if self._moving_away:
            in_range = self._distance(body) >= self._parameters.min_distance
            if self._mode is WalkMode.FLEE:
                error = shortest_turn(0.0, error + 180.0)
        elif ahead > self._far and ahead > speed * seconds * body.scale:
            if abs(error) <= EPSILON:
                self._coasting = _COAST if ahead > self._far + _COAST_BEYOND and not self._may_stray else 0.0
                return self._straight_on
            in_range = False
        else:
            left = self._distance(body) - self._parameters.distance_to_object
            if ahead <= EPSILON < left:  # The goal is straight above or below.
                return Ending.OUT_OF_REACH
            in_range = self._mode is None or ahead <= EPSILON or left <= 0
            braked = math.sqrt(2 * BRAKING * max(left, 0.0)) + ARRIVAL_SPEED + abs(goal.motion.forward) * goal.scale
            # No step passes the goal and every step gains on it, so the walk cannot circle.
            speed = min(speed, min(braked, ahead / seconds) / body.scale)
        if in_range and abs(error) <= FINISH_WITHIN:
            return Ending.ARRIVED
        turn = turning(error, self._turn_rate, seconds)
        if in_range or abs(error) > WALK_WITHIN:
            return Motion(READY, 0.0, 0.0, turn)
        return Motion(self._command, speed, 0.0, turn)

    def next_order(self) -> Order | None:
        parameters = self._parameters
        stick = Stick(self.target, self._run_rate) if self.target and parameters.flags & MoveFlag.STICKY else None
        if parameters.flags & MoveFlag.USE_FINAL_HEADING:
            return Turn(parameters.desired_heading, _pace(parameters.speed), self.target, stick)
        return stick

    def _distance(self, body: Body) -> float:
        goal = self.goal
        if self._between_surfaces:
            return body.gap_to(goal)
        return math.dist((body.x, body.y, body.z), (goal.x, goal.y, goal.z))


def _pace(speed: float) -> float:
    """An order's speed factor. It is 1 if the given one is not positive, since such an order would never end."""
    return speed if speed > 0 else 1.0


def order_for(body: Body, movement: Movement, bodies: ShadowRegistry, run_rate: float | None) -> Order | None:
    """Builds the order that a server's movement asks for. None for a plain motion with no sticky target."""
    if isinstance(movement, Interpreted):
        stuck_to = bodies.body(movement.sticky_target or 0)
        return Stick(stuck_to, run_rate) if stuck_to else None
    target = bodies.body(movement.target) if isinstance(movement, MoveToObject | TurnToObject) else None
    if isinstance(movement, MoveToObject | MoveToPosition):
        goal = target or Body.at(0, from_wire(Position(cell=movement.cell, origin=movement.origin)), _POINT)
        return Walk(body, goal, movement.parameters, run_rate or 1.0, live=target is not None)
    turn = movement.parameters
    if target:
        stick = Stick(target, run_rate) if turn.flags & MoveFlag.STICKY else None
        return Turn(turn.desired_heading, _pace(turn.speed), target, stick)
    return Turn(movement.heading if isinstance(movement, TurnToObject) else turn.desired_heading, _pace(turn.speed))
