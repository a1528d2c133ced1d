"""Moves a watched client's body by that client's own reports, so that it stands where it did on their screen."""

from actors.movement.landscape import Landscape
from actors.movement.tracked_body import TrackedBody
from physics.body import AT_REST
from physics.coordinates import from_wire, is_valid, to_world_axes
from physics.motion.locomotion import interpret, motion_of
from physics.validation import are_sane, is_sane_movement
from protocol.messages.movement import Jump, MoveToState, PositionReport, RawMotion
from protocol.stamps import MovementStamps

_ON_GROUND, _CHARGING_JUMP = 0x1, 0x2


class ReportFollower:
    def __init__(self, tracked: TrackedBody, land: Landscape) -> None:
        self.tracked = tracked
        self._land = land
        self._keys: RawMotion | None = None
        """The keys last reported, unless the server has since taken control."""
        self._is_charging_jump = False

    def follow(self, report: PositionReport, stamps: MovementStamps, run_rate: float) -> bool:
        """Applies a report. Returns whether it puts the body on the ground."""
        if isinstance(report, MoveToState):
            self._keys, self._is_charging_jump = report.motion, bool(report.contact & _CHARGING_JUMP)
            self.tracked.end_order()
        elif isinstance(report, Jump):
            self._is_charging_jump = False
        self.drive(run_rate)
        # A report that crossed a teleport on the wire has the right keys, but the old place.
        return is_valid(report.position) and stamps.is_current(report.stamps) and self._place(report)

    def _place(self, report: PositionReport) -> bool:
        tracked, body, pose = self.tracked, self.tracked.body, from_wire(report.position)
        is_on_ground = not isinstance(report, Jump) and bool(report.contact & _ON_GROUND)
        if is_on_ground:
            body.velocity = AT_REST
        elif isinstance(report, Jump) and are_sane(*report.velocity):
            right, forward, up = report.velocity
            body.velocity = (*to_world_axes(pose.heading, right, forward), up)
        tracked.interpolation.clear()
        if tracked.suspended:
            self._land.place(tracked, pose)
        else:
            tracked.reported = pose
            self._land.mark_dirty(tracked)
        return is_on_ground

    def drive(self, run_rate: float) -> None:
        """Sets the body's motion from the reported keys."""
        if self._keys and is_sane_movement(state := interpret(self._keys, run_rate)):
            motion = motion_of(state, self.tracked.body.gait)
            self.tracked.body.motion = motion._replace(forward=0.0, right=0.0) if self._is_charging_jump else motion

    def yield_to_server(self) -> None:
        self._keys = None
