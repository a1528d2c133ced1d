"""The base class of actors that run one request at a time."""

from collections import deque
from typing import ClassVar, Generic, TypeVar

from pydantic import BaseModel

from actors.messages.character import LifeChanged
from actors.messages.interaction import PickupRecovery, ProbePickupRecovery, Toast
from actors.messages.requests import CancelRequest, Intent, Outcome, RequestFinished
from actors.messages.session import LinkStalled, Phase, PhaseChanged
from actors.runtime.actor import Actor, handles
from actors.runtime.bus import Bus

R = TypeVar("R", bound=Intent)

REPLY_TIME = 10.0
INTERNAL_TICKET = -1
"""The ticket of one actor's request to another, which is neither the window's nor a script's."""


class SequentialRequests(Actor, Generic[R]):
    """Runs one request at a time. Requests wait during portal space, and end if we die or leave the world."""

    requires_alive: ClassVar[bool] = True
    waits_for_pickup: ClassVar[bool] = False
    """Whether requests wait out the recovery from a pickup, during which the server refuses them as busy."""

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self.phase = Phase.CONNECTING
        self.waiting: deque[R] = deque()
        self.current: R | None = None
        self.due: float | None = None
        self._alive = True
        self._is_stalled = False
        self._recovering_until = 0.0

    @property
    def deadline(self) -> float | None:
        if self.waiting and self.current is None and self._is_recovering:
            return self._recovering_until
        return None if self._is_stalled else self.due

    @property
    def _is_recovering(self) -> bool:
        return self.waits_for_pickup and self.now < self._recovering_until

    def begin(self, request: R) -> None:
        raise NotImplementedError

    def abandon(self) -> None:
        """Called when the current request is cancelled. By default it still runs to its end."""

    def wake(self) -> None:
        self.finish(Outcome.TIMED_OUT, "The server did not answer.")
        self._next_turn()

    def handle(self, message: BaseModel) -> None:
        super().handle(message)
        self._next_turn()

    def finish(self, outcome: Outcome, reason: str = "") -> None:
        request, self.current, self.due = self.current, None, None
        if request is not None:
            self.answer(request, outcome, reason)

    def answer(self, request: R, outcome: Outcome, reason: str) -> None:
        """Reports a request's outcome. The server's refusals get no toast, since they are in the chat already."""
        if not request.ticket and outcome in (Outcome.NOT_SENT, Outcome.TIMED_OUT, Outcome.GONE):
            self.emit(Toast(text=reason))
        self.emit(RequestFinished(request=request, outcome=outcome, reason=reason))

    def drop_waiting(self, request: R, reason: str) -> None:
        self.waiting.remove(request)
        self.answer(request, Outcome.CANCELLED, reason)

    @handles
    def _on_phase_changed(self, changed: PhaseChanged) -> None:
        self.phase = changed.phase
        if not self.phase.is_playing:
            self.finish(Outcome.CANCELLED, "The character left the world.")

    @handles
    def _on_link_stalled(self, link: LinkStalled) -> None:
        """Extends the timeout after an outage, since the server may only now receive the request."""
        self._is_stalled = link.stalled
        if self.due is not None:
            self.due = max(self.due, self.now + REPLY_TIME)

    @handles
    def _on_pickup_recovery(self, recovery: PickupRecovery) -> None:
        self._recovering_until = recovery.until

    @handles
    def _on_life_changed(self, changed: LifeChanged) -> None:
        self._alive = changed.alive
        if self.requires_alive and not changed.alive:
            self.finish(Outcome.DIED, "You have died.")

    @handles
    def _cancel(self, cancel: CancelRequest) -> None:
        if cancel.request == self.current:
            self.abandon()
        for request in [each for each in self.waiting if each == cancel.request]:
            self.drop_waiting(request, "It was withdrawn.")

    def _next_turn(self) -> None:
        while self.waiting and self.current is None:
            if self.requires_alive and not self._alive:
                self.answer(self.waiting.popleft(), Outcome.DIED, "You are dead.")
            elif self.phase is Phase.PORTAL_SPACE:
                return
            elif self.phase is not Phase.IN_WORLD:
                self.answer(self.waiting.popleft(), Outcome.NOT_SENT, "Not in world")
            elif self._is_recovering:
                self.emit(ProbePickupRecovery())
                return
            else:
                self.current, self.due = self.waiting.popleft(), self.now + REPLY_TIME
                self.begin(self.current)
