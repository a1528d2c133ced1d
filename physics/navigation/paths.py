"""Follows a planned route, as an `Order` that the client gives itself."""

import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from physics.body import Body
from physics.coordinates import Pose, bearing, shortest_turn, to_world_axes
from physics.motion.locomotion import READY, RUN_TURN_FACTOR, RUNNING, WALKING, Motion
from physics.motion.orders import WALK_WITHIN, Ending, Order, turning
from physics.navigation.goals import Goal

BLOCKED_AFTER = 0.4
"""Seconds without progress after which a path counts as blocked."""
MOVED = 0.1
"""Metres beyond which a target counts as having moved."""

_CORNER_RADIUS = 0.02
_PROGRESS = 0.03


class Pursuit(NamedTuple):
    """A target that may move. Once it has, the path ends wherever the target comes within reach."""

    goal: Goal
    """Its pose is where the target stood when the route was planned."""
    may_extend: bool
    """Whether to go on from the route's end, straight to where the target now is."""


class Path(Order):
    name = "path"

    def __init__(self, corners: Sequence[Pose], run_rate: float | None, pursuit: Pursuit | None = None) -> None:
        """Runs through `corners` at `run_rate`, or walks if that is None."""
        self._corners = deque(corners)
        self._run_rate = run_rate
        self._pursuit = pursuit
        self._aimed_at = pursuit.goal.pose if pursuit else None
        self.running, self.goal = run_rate is not None, Body.at(0, corners[-1]) if corners else None
        self.has_caught_up = False
        """Whether it ended by reaching a target that had moved."""
        self._nearest, self._stalled = math.inf, 0.0

    def steer(self, body: Body, seconds: float) -> Motion | Ending:
        pursuit = self._pursuit
        target = pursuit.goal.body if pursuit else None
        if pursuit and target and _has_left(target, pursuit.goal.pose) and pursuit.goal.is_reached_by(body):
            self.has_caught_up = True
            return Ending.ARRIVED
        while self._corners and math.hypot(self._corners[0].x - body.x, self._corners[0].y - body.y) <= _CORNER_RADIUS:
            self._corners.popleft()
            self._nearest = math.inf
        if not self._corners:
            if not (pursuit and pursuit.may_extend and target and self._aimed_at and _has_left(target, self._aimed_at)):
                return Ending.ARRIVED
            self._aimed_at = target.pose
            self._corners.append(target.pose)
        east, north = self._corners[0].x - body.x, self._corners[0].y - body.y
        ahead, error = math.hypot(east, north), shortest_turn(body.heading, bearing(east, north))
        command, speed = (RUNNING, body.gait.run * self._run_rate) if self._run_rate else (WALKING, body.gait.walk)
        turn = turning(error, body.gait.turn * (RUN_TURN_FACTOR if self.running else 1.0), seconds)
        if abs(error) > WALK_WITHIN and ahead > body.max_radius:
            return Motion(READY, 0.0, 0.0, turn)
        if ahead < self._nearest - _PROGRESS:
            self._nearest, self._stalled = ahead, 0.0
        elif (stalled := self._stalled + seconds) > BLOCKED_AFTER:
            return Ending.BLOCKED
        else:
            self._stalled = stalled
        # It keeps to the line that was planned while it is still turning onto it.
        right, forward = to_world_axes(error - turn * seconds, 0.0, min(speed, ahead / seconds / body.scale))
        return Motion(command, forward, right, turn)


def _has_left(body: Body, pose: Pose) -> bool:
    return math.hypot(body.x - pose.x, body.y - pose.y) > MOVED
