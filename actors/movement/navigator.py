"""The requests that move the character along routes: walking to something, and following someone."""

import math

from actors.messages.walking import (
    BodiesKnown,
    Follow,
    PathEnded,
    Until,
    WalkTo,
)
from actors.movement.trip import LOOK_EVERY, Planned, Trip
from actors.requests.policy import ACTIONS, ATTACKS, WALKS, Order, Policy, Steps, Stop, request_steps
from actors.requests.task import RequestTask, not_sent
from physics.coordinates import Pose
from physics.motion.locomotion import WALKING
from physics.motion.orders import Ending
from physics.navigation.paths import MOVED

FOLLOWING_SLACK = 2.0
"""Metres that a moving leader may gain before its follower sets off."""

_WALKING_GAP = 6.0
"""Metres beyond `within` at which a follower slows to its leader's walk, rather than running and stopping."""

_STOPS = (Stop.ESCAPE, Stop.KEY_PRESSED, Stop.TELEPORTED, Stop.DIED)
_POLICY = Policy(WALKS, Order.REPLACE, _STOPS, receives=(BodiesKnown, Planned, PathEnded))


@request_steps(_POLICY)
def _walk_to(request: WalkTo, task: RequestTask) -> Steps[None]:
    if request.until is Until.IN_REACH or task.world.library:  # Without game data, no wall is known.
        yield from Trip(request, task).run()


@request_steps(_POLICY)
def _follow(request: Follow, task: RequestTask) -> Steps[None]:
    if request.target == task.world.player:
        raise not_sent("You cannot follow yourself.")
    while True:
        yield from _FollowingTrip(WalkTo(target=request.target, within=request.within, run=request.run), task).run()


class _FollowingTrip(Trip):
    """Catches up with the leader, then stands until the leader has moved on. It gives way to our own actions."""

    def run(self) -> Steps[None]:
        self._deadline = math.inf
        yield from super().run()
        start = before = self._offset()
        while start:
            yield from self._pause()
            offset = self._offset()
            if offset is None or math.dist(offset, start) > (MOVED if offset == before else FOLLOWING_SLACK):
                return
            before = offset
        yield from self._pause()

    def _plan(self) -> Steps[tuple[Pose, ...]]:
        while True:
            while self._is_occupied():
                yield from self._pause()
            corners = yield from super()._plan()
            if not (corners and self._is_occupied()):
                return corners

    def _on_interrupted(self, ending: Ending) -> None:
        if ending is not Ending.REPLACED:
            super()._on_interrupted(ending)

    def _is_occupied(self) -> bool:
        """Whether a step of ours would spoil something else that the character is doing."""
        return bool(self._world.order) or any(each.policy.queue in (ACTIONS, ATTACKS) for each in self._world.tasks)

    def _pause(self) -> Steps[None]:
        until = self._world.now + LOOK_EVERY
        while self._world.now < until:
            self._check()
            self._task.log.clear()
            yield until

    def _offset(self) -> tuple[float, float, float] | None:
        """The leader's position relative to ours."""
        frame, there = self._world.frame, self._target_pose()
        here = frame.pose(self._world.player) if frame else None
        return (there.x - here.x, there.y - here.y, there.z - here.z) if here and there else None

    def _should_run(self) -> bool:
        frame = self._world.frame
        row = frame.row(self._guid) if frame else None
        is_walking = frame is not None and row is not None and frame.commands[row] == WALKING
        return self._request.run and not (is_walking and self._distance() < (self._request.within or 0) + _WALKING_GAP)
