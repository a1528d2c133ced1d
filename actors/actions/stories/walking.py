"""The base of the stories in which the server may first walk us somewhere, and a walk that no request explains."""

import math
from typing import Any

from actors.actions.context import Context, earliest_time, pose_of
from actors.actions.story import Clue, Evidence, Rank, Role, Story, Verdict
from actors.messages.actions import Status
from actors.messages.session import Traffic
from actors.requests.replies import ENDS_A_WALK
from physics.coordinates import Pose
from physics.motion.locomotion import RUN_SPEED
from physics.motion.orders import WALK_TIMEOUT
from protocol.enums import Command, MoveFlag
from protocol.link.send_times import STAMP_UNIT
from protocol.messages.combat import VictimNotification
from protocol.messages.items import GiveObjectRequest, PutItemInContainer
from protocol.messages.login import LogOff
from protocol.messages.movement import (
    AutonomousPosition,
    Interpreted,
    Jump,
    Movement,
    MoveToObject,
    MoveToPosition,
    MoveToState,
    PlayerTeleport,
    Position,
    PositionReport,
    TurnToObject,
    UpdateMotion,
    UpdatePosition,
)
from protocol.messages.objects import DeleteObject, PickupEvent

Walk = MoveToObject | MoveToPosition

_WIDTHS = 1.5
"""Metres allowed for the radii of two bodies. The server measures the gap between them, and we their centres."""
_GREATEST_WIDTHS = 3.0
"""The same for the widest things, such as a lifestone."""
_PROGRESS = 0.1
_INTERRUPTIONS: dict[type, str] = {
    MoveToState: "The client reported a change of keys.",
    Jump: "The character jumped.",
    PlayerTeleport: "The character was teleported.",
    VictimNotification: "The character died.",
    LogOff: "The client began to log off.",
}
_REPLACED = "Another action took its place."
_AT_REST = (None, 0, Command.READY.short, Command.DEAD.short)


def own_movement(message: object, context: Context) -> Movement | None:
    """Returns the movement, if the message is the server's own order to our body."""
    if isinstance(message, UpdateMotion) and not message.autonomous and context.is_player(message.guid):
        return message.movement
    return None


def is_gesture(movement: Movement | None) -> bool:
    return isinstance(movement, Interpreted) and (bool(movement.commands) or movement.forward not in _AT_REST)


class Approach(Story):
    def __init__(self, first: Traffic, context: Context) -> None:
        self.target: int | None = None
        """What the server may walk us to."""
        self.walk: Walk | None = None
        self.ordered_at = 0.0
        self.pose = context.pose
        """Where we are, or were at the reply."""
        self.goal: Pose | None = None
        self.walked_on_from = -math.inf
        """The time of the latest report after which we still came closer."""
        self._last_report: tuple[float, float] | None = None
        self.has_arrived = False
        """Whether the server has shown that the walk is over, by going on to act."""
        super().__init__(first, context)

    @property
    def is_walking(self) -> bool:
        return self.walk is not None and not self.has_arrived

    @property
    def distance(self) -> float | None:
        return _distance(self.pose, self.goal)

    @property
    def waiting_since(self) -> float:
        """The server answers a walk that never arrives only when it gives up."""
        return self.ordered_at + WALK_TIMEOUT - self.patience / 2 if self.is_walking else super().waiting_since

    def is_within_reach(self, slack: float = _WIDTHS) -> bool:
        distance = self.distance
        return not self.walk or distance is None or distance <= self.walk.parameters.distance_to_object + slack

    def is_far_away(self) -> bool:
        """Whether we cannot have arrived yet, even by running ever since our latest known position."""
        if not (self.walk and self.is_walking):
            return False
        speed = RUN_SPEED * max(self.walk.run_rate, 1.0)
        unseen = self.context.now - max(self.context.pose_at, self.ordered_at)
        return not self.is_within_reach(_GREATEST_WIDTHS + speed * unseen)

    def observe(self, traffic: Traffic) -> None:
        if self.reply is None:
            self.pose = self.context.pose
            if self.walk and isinstance(traffic.message, UpdatePosition) and traffic.message.guid == self.target:
                self.goal = pose_of(traffic.message.position) or self.goal

    def add(self, traffic: Traffic, clue: Clue) -> None:
        super().add(traffic, clue)
        if clue.role is Role.WALK and isinstance(walk := own_movement(traffic.message, self.context), Walk):
            self.walk, self.ordered_at, self.has_arrived = walk, traffic.time, False
            self.goal = _goal_of(walk)
        if clue.role is Role.REPORT and (distance := self.distance) is not None:
            if self._last_report and distance < self._last_report[1] - _PROGRESS and not self.interruption():
                self.walked_on_from = self._last_report[0]
            self._last_report = traffic.time, distance
        self.has_arrived |= clue.role is Role.GESTURE

    def read_approach(self, traffic: Traffic) -> Clue | None:
        """Reads the server's orders to our body, the client's reports on the way, and whatever ends a walk."""
        message = traffic.message
        if movement := own_movement(message, self.context):
            return self._read_order(movement, traffic)
        if self.reply or self.target is None or self.has_arrived:
            return None
        if isinstance(message, AutonomousPosition) and self.walk:
            rest = "" if self.distance is None else f", and was then {self.distance:.1f} m from the goal"
            return Clue(Role.REPORT, f"The client reported {{}}{rest}.", Rank.SHARED)
        if isinstance(message, DeleteObject | PickupEvent) and message.guid == self.target and self.walk:
            text = "Someone else picked it up." if isinstance(message, PickupEvent) else "The server deleted it."
            return Clue(Role.GONE, text, Rank.SHARED)
        if not self.find(Role.INTERRUPTION) and (text := self._interruption_by(message)):
            return Clue(Role.INTERRUPTION, text, Rank.SHARED)
        return None

    def _interruption_by(self, message: object) -> str:
        if isinstance(message, PutItemInContainer):
            item = self.context.entities.get(message.guid)
            return _REPLACED if item and not item.carried else ""
        if isinstance(message, ENDS_A_WALK | GiveObjectRequest):
            return _REPLACED
        return _INTERRUPTIONS.get(type(message), "")

    def _read_order(self, movement: Movement, traffic: Traffic) -> Clue | None:
        is_ours = self.target is not None and getattr(movement, "target", self.target) == self.target
        if is_ours and self.takes_order(traffic):
            rank = Rank.POSSIBLE if self.reply or self.is_overdue else Rank.LIKELY
            if isinstance(movement, Walk):
                return Clue(Role.WALK, describe_walk(movement, self.pose), rank)
            if isinstance(movement, TurnToObject):
                return Clue(Role.TURN, "It was within reach, so the server ordered only a turn.", rank)
        if self.reply is None and isinstance(movement, Walk) and self.is_walking and not self.find(Role.INTERRUPTION):
            return Clue(Role.INTERRUPTION, _REPLACED, Rank.SHARED)
        if self.reply is None and is_gesture(movement) and not (self.find(Role.GESTURE) or self.is_far_away()):
            rank = Rank.UNLIKELY if self.interruption() else Rank.POSSIBLE
            return Clue(Role.GESTURE, "The character began the action.", rank)
        return None

    def takes_order(self, traffic: Traffic) -> bool:
        """ACE sends replies before motions, so an order can follow the reply that ends its request."""
        return not (self.walk or self.find(Role.TURN)) and self.is_prompt(traffic) and not self.is_refused_at_once()

    def is_refused_at_once(self) -> bool:
        return False

    def interruption(self) -> Evidence | None:
        """Returns what cut the walk short. Nothing cuts a turn short."""
        return self.find(Role.INTERRUPTION) if self.is_walking else None

    def walk_failure(self) -> Verdict | None:
        gone, cause = self.find(Role.GONE), self.interruption()
        if gone and not (cause and cause.step.number < gone.step.number):
            return Verdict(Status.GONE, f"It went away during the walk. {gone.step.text}")
        if not self.is_walking:
            return None
        if self.reply:
            has_run_out = earliest_time(self.reply.traffic) - self.ordered_at >= WALK_TIMEOUT - 2 * STAMP_UNIT
            has_run_out &= self.reply.step.time - self.first.time >= WALK_TIMEOUT
        else:
            has_run_out = self.is_overdue and not cause and not self.is_within_reach()
        if has_run_out and (cause is None or isinstance(cause.traffic.message, PositionReport)):
            return Verdict(Status.NEVER_ARRIVED, "The walk never arrived.")
        return Verdict(Status.CANCELLED, f"The walk was cut short. {cause.step.text}") if cause and self.reply else None

    def waiting(self, awaited: str) -> Verdict:
        if self.is_walking and not (self.is_overdue or self.is_cut_off):
            return Verdict(Status.UNDER_WAY, "Walking there.")
        return self.walk_failure() or self.unanswered(awaited)


class OrderedWalk(Approach, starts_with=UpdateMotion):
    """A walk that no request explains. It has a row only if it never arrives."""

    @classmethod
    def is_started_by(cls, message: Any, context: Context) -> bool:
        walk = own_movement(message, context) if message.guid == context.player else None
        return isinstance(walk, Walk) and not walk.parameters.flags & MoveFlag.MOVE_AWAY

    def begin(self, message: UpdateMotion) -> Clue:
        assert isinstance(message.movement, Walk)
        self.guid = getattr(message.movement, "target", None)
        self.target = self.guid or 0
        self.title = f"Walk to {self.context.name(self.guid) if self.guid else 'a place'}"
        return Clue(Role.WALK, describe_walk(message.movement, self.pose))

    def read(self, traffic: Traffic) -> Clue | None:
        if self.reply:
            return None
        clue = self.read_approach(traffic)
        has_ended = own_movement(traffic.message, self.context) or (clue and clue.role is not Role.REPORT)
        return Clue(Role.REPLY, "The walk ended.", Rank.SHARED) if has_ended or self.is_within_reach() else clue

    def verdict(self) -> Verdict:
        is_lost = self.is_overdue or (self.duration or 0.0) >= WALK_TIMEOUT
        if is_lost and not self.is_within_reach():
            return Verdict(Status.NEVER_ARRIVED, "The walk never arrived.")
        return Verdict(Status.DONE, "The walk ended.")

    def is_shown(self) -> bool:
        return False


def describe_walk(walk: Walk, pose: Pose | None) -> str:
    distance, reach = _distance(pose, _goal_of(walk)), walk.parameters.distance_to_object
    length = "" if distance is None else f" from {distance:.1f} m away"
    return f"The server ordered a walk{length}, to leave a gap of {reach:.1f} m."


def _goal_of(walk: Walk) -> Pose | None:
    return pose_of(Position(cell=walk.cell, origin=walk.origin))


def _distance(here: Pose | None, there: Pose | None) -> float | None:
    return math.dist(here.point, there.point) if here and there else None
