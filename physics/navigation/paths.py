"""Follows a planned route, as an `Order` that the client gives itself."""

import math
from collections import deque
from collections.abc import Iterable

from physics.body import Body
from physics.coordinates import Pose, bearing, shortest_turn, to_world_axes
from physics.motion.locomotion import READY, RUN_TURN_FACTOR, RUNNING, WALKING, Motion
from physics.motion.orders import WALK_WITHIN, Ending, Order, turning

BLOCKED_AFTER = 0.4
"""Seconds without progress after which a path counts as blocked."""

_CORNER_RADIUS = 0.02
_PROGRESS = 0.03


class Path(Order):
    name = "path"

    def __init__(self, corners: Iterable[Pose], run_rate: float | None, goal: Body | None) -> None:
        """Runs through `corners` at `run_rate`, or walks if that is None."""
        self._corners = deque(corners)
        self._run_rate = run_rate
        self.running, self.goal = run_rate is not None, goal
        self._nearest, self._stalled = math.inf, 0.0

    def steer(self, body: Body, seconds: float) -> Motion | Ending:
        while self._corners and math.hypot(self._corners[0].x - body.x, self._corners[0].y - body.y) <= _CORNER_RADIUS:
            self._corners.popleft()
            self._nearest = math.inf
        if not self._corners:
            return Ending.ARRIVED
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
