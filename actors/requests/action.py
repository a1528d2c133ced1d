"""One action that the server answers with UseDone or an inventory event, and the walk that it may order first."""

import math
from dataclasses import dataclass

from actors.messages.requests import Outcome
from actors.requests.replies import Move
from physics.motion.orders import WALK_TIMEOUT, Ending
from protocol.codec import GameAction
from protocol.link.send_times import STAMP_UNIT

WALK_FAILURES: dict[Ending | None, tuple[Outcome, str]] = {
    Ending.USER_INPUT: (Outcome.CANCELLED, "The player moved."),
    Ending.REPLACED: (Outcome.CANCELLED, "Another action took its place."),
    Ending.TELEPORTED: (Outcome.CANCELLED, "The character was teleported."),
    Ending.LEFT_WORLD: (Outcome.CANCELLED, "The character died or left the world."),
    Ending.TARGET_GONE: (Outcome.GONE, "It went away."),
    Ending.OUT_OF_REACH: (Outcome.TIMED_OUT, "It is too high or too low to reach."),
    Ending.TIMED_OUT: (Outcome.TIMED_OUT, f"It is over {WALK_TIMEOUT:g} s away, or the way there is blocked."),
}
AROUND_REPLY = 0.5
"""Seconds before or after a reply within which the messages of the same few ticks arrive."""


@dataclass(slots=True, eq=False)
class ServerAction:
    message: GameAction | None
    """With None, nothing is sent: it ends as soon as the server is ready for an action."""
    target: int | None = None
    """What the server may walk us to first."""
    is_urgent: bool = False
    """It does not wait for another action's walk to end."""

    sent_at: float = math.inf
    is_held: bool = False
    """The server may hold it until we have stood up, and a cancellation before then does not reach it."""
    ordered_at: float | None = None
    """When the order to walk would have come, had no packet been lost."""
    found_at: float = math.inf
    """When the server ordered a walk or a turn to the target, which it does only for something that it has found."""
    reached_at: float = math.inf
    ending: Ending | None = None
    """What ended the walk, or would have if there were one."""
    is_target_gone: bool = False
    has_picked_up: bool = False
    has_gestured: bool = False
    is_refused: bool = False

    outcome: Outcome | None = None
    """None until it has ended. After a UseDone, ANSWERED means only no error and no walk cut short."""
    reason: str = ""
    error: int = 0
    ended_at: float = math.inf

    @property
    def has_walked(self) -> bool:
        """Whether the server ordered a walk for it, so that it can be cancelled."""
        return self.ordered_at is not None

    @property
    def was_found(self) -> bool:
        return self.found_at < math.inf

    @property
    def is_use(self) -> bool:
        return not isinstance(self.message, Move)

    @property
    def can_be_stopped(self) -> bool:
        return self.target is not None and self.ending is None and not self.has_picked_up

    @property
    def can_be_overtaken(self) -> bool:
        return self.has_walked and self.ending is not Ending.ARRIVED and not self.has_picked_up

    @property
    def acted_from(self) -> float:
        """The earliest time at which an effect of it can have arrived. What came during the walk is none."""
        if not self.has_walked:
            return self.sent_at
        return max(self.sent_at, min(self.reached_at, self.ended_at - AROUND_REPLY))

    def end_walk(self, ending: Ending, *, even_if_arrived: bool = False) -> None:
        """Records what ended the walk. The first failure stands.

        `even_if_arrived` is for what also stops the server's wait, since the server may not have seen us arrive yet.
        """
        if self.ending not in WALK_FAILURES and (even_if_arrived or self.ending is not Ending.ARRIVED):
            self.ending = ending

    def walk_failure(self, replied_at: float) -> tuple[Outcome, str] | None:
        if self.ordered_at is None:
            return None
        # The server's wait began before our walk did, so it can run out first, or without seeing us arrive.
        # An outage can hold up either the request or the order.
        waited_from = max(self.sent_at, self.ordered_at - STAMP_UNIT)
        has_run_out = self.ending not in WALK_FAILURES and replied_at - waited_from >= WALK_TIMEOUT
        return WALK_FAILURES.get(Ending.TIMED_OUT if has_run_out else self.ending)
