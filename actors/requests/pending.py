"""An action that has been sent, and what has become of its walk."""

from dataclasses import dataclass

from actors.messages.interaction import ServerAction
from actors.messages.requests import Outcome
from actors.requests.replies import Move
from physics.motion.orders import WALK_TIMEOUT, Ending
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


@dataclass(slots=True, eq=False)
class Pending:
    exchange: ServerAction
    sent_at: float
    held: bool
    """The server may hold it until we have stood up, and a cancellation before then does not reach it."""
    ordered_at: float | None = None
    """When the order to walk would have come, had no packet been lost."""
    stooped: bool = False
    ending: Ending | None = None
    """What ended the walk, or would have if there were one."""
    target_gone: bool = False
    failed: bool = False
    complaint: str = ""
    error: int = 0

    @property
    def walked(self) -> bool:
        """The server ordered a walk for it, so it can be cancelled."""
        return self.ordered_at is not None

    @property
    def waited_from(self) -> float:
        """The earliest that the server's wait can have begun. An outage can hold up the request or the order."""
        return self.sent_at if self.ordered_at is None else max(self.sent_at, self.ordered_at - STAMP_UNIT)

    @property
    def is_use(self) -> bool:
        return not isinstance(self.exchange.action, Move)

    @property
    def can_be_stopped(self) -> bool:
        return self.exchange.target is not None and self.ending is None and not self.stooped

    @property
    def can_be_overtaken(self) -> bool:
        return self.walked and self.ending is not Ending.ARRIVED and not self.stooped

    def walk_failure(self, now: float) -> tuple[Outcome, str] | None:
        if not self.walked:
            return None
        # The server's wait began before our walk did, so it can run out first, or without seeing us arrive.
        ran_out = self.ending not in WALK_FAILURES and now - self.waited_from >= WALK_TIMEOUT
        return WALK_FAILURES.get(Ending.TIMED_OUT if ran_out else self.ending)
