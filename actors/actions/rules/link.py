"""Rules about the link, judged only by what a capture shows too: the messages' times and lateness."""

import math

from actors.actions.context import Context, step_of
from actors.actions.rule import Rule
from actors.messages.actions import Step
from actors.messages.session import ConnectionEnded, Traffic
from actors.requests.replies import Move
from actors.runtime.actor import handles
from protocol.messages import appraisal, combat, items, login, magic, vendors
from protocol.messages.movement import PositionReport
from protocol.wording import counted

SILENT_AFTER = 10.0
"""Seconds without any message, after the client has sent something that is always answered."""
_ALWAYS_ANSWERED = (
    Move | items.UseItem | items.UseWithTarget | vendors.BuyItems | vendors.SellItems | magic.CastTargetedSpell
    | combat.TargetedMeleeAttack | combat.TargetedMissileAttack | login.PingRequest | login.EnterWorldRequest
    | login.EnterWorld | login.CharacterCreate | appraisal.IdentifyObject
)  # fmt: skip
_HEAVY, _RECOVERY = 6.0, 1 / 7
"""The score at which loss is heavy, and what each delivery takes off it."""
_SAME_DELIVERY = 0.005
_SHORT_HOLD_UP, _LONG_HOLD_UP = 0.05, 2.5
"""Seconds. A shorter one is only two packets that changed places, and a longer one counts twice."""
_MAX_STEPS = 10
_HABIT = 3
"""How many reports in a row a server that has ignored some must answer before an answer to the next is expected."""


class HeavyLoss(Rule, name="heavy-loss", title="Heavy loss"):
    """Counts the deliveries from the server that a lost packet held up.

    At 5% loss, fewer than one in ten are. So each raises a score, which falls faster at that rate than it rises.
    """

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._score = 0.0
        self._delivered_at = -math.inf
        self._is_counted = False
        self._restart()

    def _restart(self) -> None:
        self._steps: list[Step] = []
        self._deliveries = self._late = 0
        self._longest = 0.0
        self._is_reported = False

    @handles
    def _on_traffic(self, traffic: Traffic) -> None:
        if traffic.direction == "c2s":
            return
        if traffic.time > self._delivered_at + _SAME_DELIVERY:
            self._delivered_at, self._is_counted = traffic.time, False
            self._score = max(self._score - _RECOVERY, 0.0)
            if not self._score and self._late:
                self._restart()
            self._deliveries += bool(self._late)
        if traffic.lateness > _SHORT_HOLD_UP and not self._is_counted:
            self._count(traffic)

    def _count(self, traffic: Traffic) -> None:
        self._is_counted = True
        self._score = min(self._score + (2 if traffic.lateness > _LONG_HOLD_UP else 1), _HEAVY)
        self._late, self._deliveries = self._late + 1, self._deliveries or 1
        self._longest = max(self._longest, traffic.lateness)
        step = step_of(traffic, f"It was held up for about {traffic.lateness:.1f} s.")
        self._steps = [*self._steps[: _MAX_STEPS - 1], step]
        self._is_reported |= self._score >= _HEAVY
        if self._is_reported:
            share = f"{self._late:,} of {self._deliveries:,} deliveries from the server"
            sentence = f"Lost or late packets held up {share}, by up to {self._longest:.1f} s."
            self.report(sentence, self._steps, group=self._steps[0].number, is_repeat=False)


class SilentServer(Rule, name="silent-server", title="Silent server"):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._latest: Traffic | None = None
        """The server's latest message."""
        self._unanswered: Traffic | None = None
        self._sent = self._reports = 0
        self._answered_reports = _HABIT  # ACE and the original servers answer every report.
        self._is_reported = False

    @property
    def deadline(self) -> float | None:
        return self._unanswered.time + SILENT_AFTER if self._unanswered and not self._is_reported else None

    def wake(self) -> None:
        self._is_reported = True
        self._report("has sent nothing for")

    @handles
    def _on_traffic(self, traffic: Traffic) -> None:
        message = traffic.message
        if traffic.direction == "s2c":
            if self._is_reported:
                self._report("sent nothing for", traffic)
            if self._reports:
                self._answered_reports = self._answered_reports + 1 if self._reports <= _HABIT else 0
            self._latest, self._unanswered, self._is_reported, self._sent, self._reports = traffic, None, False, 0, 0
            return
        self._sent += 1
        self._reports += isinstance(message, PositionReport)
        is_echoed = self._answered_reports >= _HABIT and self._reports > _HABIT
        is_request = isinstance(message, _ALWAYS_ANSWERED) and getattr(message, "guid", None) != 0
        # A server that was never heard may only be missing from the capture.
        if self._latest and self._unanswered is None and (is_request or is_echoed):
            self._unanswered = traffic
        if self._is_reported:
            self._report("has sent nothing for")

    @handles
    def _on_ended(self, _: ConnectionEnded) -> None:
        if self._is_reported:
            self._report("sent nothing for the last")
        self._unanswered, self._is_reported = None, False

    def _report(self, verb: str, ending: Traffic | None = None) -> None:
        since = self._latest
        assert since
        assert self._unanswered
        steps = [step_of(since, "This was the server's last message.")]
        steps.append(step_of(self._unanswered, "The client sent this, and no answer came."))
        steps += [step_of(ending, "The server was heard again.")] if ending else []
        seconds = self.context.now - since.time
        sentence = f"The server {verb} {seconds:.0f} s, while the client sent {counted(self._sent, 'message')}."
        self.report(sentence, steps, group=since.number, is_repeat=False)
