"""Rules about the player's position."""

import math

from actors.actions.context import PositionReport, pose_of, step_of
from actors.actions.rule import Rule
from actors.messages.movement import PositionCorrected
from actors.messages.session import Traffic
from actors.runtime.actor import handles
from physics.coordinates import Pose, landblocks_apart
from protocol.messages.movement import UpdatePosition
from protocol.messages.objects import CreateObject


class ForcedPosition(Rule, name="forced-position", title="Forced position"):
    _report: tuple[Traffic, Pose] | None = None

    @handles
    def _on_traffic(self, traffic: Traffic) -> None:
        if isinstance(traffic.message, PositionReport) and (pose := pose_of(traffic.message.position)):
            self._report = traffic, pose

    @handles
    def _on_corrected(self, corrected: PositionCorrected) -> None:
        if corrected.guid != self.context.player:
            return
        report = self._report
        if corrected.reason == "teleport":
            self._report = None
        before, cause = report[1] if report else corrected.before, self.context.cause(corrected.cause)
        if corrected.reason == "forced" and before and cause:
            distance = math.dist(before.point, corrected.after.point)
            steps = [step_of(report[0], "The client reported its position.")] if report else []
            steps.append(step_of(cause, f"The server forced a position {distance:.1f} m from there."))
            sentence = f"The server moved the character {distance:.1f} m from where the client had it."
            self.report(sentence, steps, guid=corrected.guid, group=round(distance))


class ImpossibleReport(Rule, name="impossible-report", title="Impossible position"):
    """ACE silently drops a report that is more than one landblock from the position before."""

    _known: tuple[int, Pose] | None = None
    """The latest believable position, and its teleport stamp."""

    @handles
    def _on_traffic(self, traffic: Traffic) -> None:
        message = traffic.message
        if type(message) is UpdatePosition and message.guid == self.context.player:
            self._known = (message.teleport_stamp, pose) if (pose := pose_of(message.position)) else None
        elif type(message) is CreateObject and message.guid == self.context.player and message.physics.position:
            pose = pose_of(message.physics.position)
            self._known = (message.physics.stamps.teleport, pose) if pose else None
        elif isinstance(message, PositionReport) and self._known and (pose := pose_of(message.position)):
            stamp, known = self._known
            if message.stamps.teleport == stamp and landblocks_apart(known.cell, pose.cell) <= 1:
                self._known = stamp, pose
            elif message.stamps.teleport == stamp:
                distance = math.dist(known.point, pose.point)
                sentence = f"The client reported a position {distance:,.0f} m from its last, which ACE drops silently."
                self.report(sentence, [step_of(traffic, f"It is in cell 0x{pose.cell:08X}.")], guid=self.context.player)
