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
    server_action: ServerAction
    sent_at: float
    held: bool
    """Sent during pickup recovery: the server may hold it until then, and a cancellation does not reach it."""
    ordered_at: float | None = None
    """When the order to walk would have come, had no packet been lost."""
    picked_up: bool = False
    ending: Ending | None = None
    """What ended the walk, or would have if there were one."""
    target_gone: bool = False
    failed: bool = False
    refusal: str = ""
    error: int = 0

    @property
    def walked(self) -> bool:
        """Whether the server ordered a walk for it, so that it can be cancelled."""
        return self.ordered_at is not None

    @property
    def waited_from(self) -> float:
        """The earliest time at which the server's walk timeout can have started. An outage can delay either message."""
        return self.sent_at if self.ordered_at is None else max(self.sent_at, self.ordered_at - STAMP_UNIT)

    @property
    def is_use(self) -> bool:
        return not isinstance(self.server_action.action, Move)

    @property
    def can_be_stopped(self) -> bool:
        return self.server_action.target is not None and self.ending is None and not self.picked_up

    @property
    def can_be_overtaken(self) -> bool:
        return self.walked and self.ending is not Ending.ARRIVED and not self.picked_up

    def walk_failure(self, now: float) -> tuple[Outcome, str] | None:
        if not self.walked:
            return None
        # The server's wait began before our walk did, so it can run out first, or without seeing us arrive.
        ran_out = self.ending not in WALK_FAILURES and now - self.waited_from >= WALK_TIMEOUT
        return WALK_FAILURES.get(Ending.TIMED_OUT if ran_out else self.ending)
