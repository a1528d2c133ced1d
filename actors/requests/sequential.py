"""What the actors that carry out requests have in common."""

from collections import deque
from typing import ClassVar, Generic, TypeVar

from pydantic import BaseModel

from actors.messages.character import LifeChanged
from actors.messages.interaction import StandUp, Stooping, Toast
from actors.messages.requests import CancelRequest, Intent, Outcome, RequestFinished
from actors.messages.session import LinkStalled, Phase, PhaseChanged
from actors.runtime.actor import Actor, handles
from actors.runtime.bus import Bus

R = TypeVar("R", bound=Intent)

REPLY_TIME = 10.0
OWN_TICKET = -1
"""For one actor's request to another, which is neither the window's nor a script's."""


class SequentialRequests(Actor, Generic[R]):
    """Carries out one request at a time. They wait out portal space, and end if we die or leave the world."""

    needs_life: ClassVar[bool] = True
    needs_to_stand: ClassVar[bool] = False
    """The server would refuse it as busy in the moment after a pickup."""

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self.phase = Phase.CONNECTING
        self.waiting: deque[R] = deque()
        self.current: R | None = None
        self.due: float | None = None
        self._alive = True
        self._is_stalled = False
        self._stooping_until = 0.0

    @property
    def deadline(self) -> float | None:
        if self.waiting and self.current is None and self._is_stooping:
            return self._stooping_until
        return None if self._is_stalled else self.due

    @property
    def _is_stooping(self) -> bool:
        return self.needs_to_stand and self.now < self._stooping_until

    def begin(self, request: R) -> None:
        raise NotImplementedError

    def abandon(self) -> None:
        """Nobody awaits the current request any more. Unless this is overridden, it runs its course."""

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
        """The server's own refusals are in the chat already."""
        if not request.ticket and outcome in (Outcome.NOT_SENT, Outcome.TIMED_OUT, Outcome.GONE):
            self.emit(Toast(text=reason))
        self.emit(RequestFinished(request=request, outcome=outcome, reason=reason))

    def drop_waiting(self, request: R, reason: str) -> None:
        self.waiting.remove(request)
        self.answer(request, Outcome.CANCELLED, reason)

    @handles
    def _note_phase(self, changed: PhaseChanged) -> None:
        self.phase = changed.phase
        if not self.phase.is_playing:
            self.finish(Outcome.CANCELLED, "The character left the world.")

    @handles
    def _note_link(self, link: LinkStalled) -> None:
        """After an outage the server gets its time afresh, since it may only now be hearing the request."""
        self._is_stalled = link.stalled
        if self.due is not None:
            self.due = max(self.due, self.now + REPLY_TIME)

    @handles
    def _note_stoop(self, stooping: Stooping) -> None:
        self._stooping_until = stooping.until

    @handles
    def _note_life(self, changed: LifeChanged) -> None:
        self._alive = changed.alive
        if self.needs_life and not changed.alive:
            self.finish(Outcome.DIED, "You have died.")

    @handles
    def _withdraw(self, withdraw: CancelRequest) -> None:
        if withdraw.request == self.current:
            self.abandon()
        for request in [each for each in self.waiting if each == withdraw.request]:
            self.drop_waiting(request, "It was withdrawn.")

    def _next_turn(self) -> None:
        while self.waiting and self.current is None:
            if self.needs_life and not self._alive:
                self.answer(self.waiting.popleft(), Outcome.DIED, "You are dead.")
            elif self.phase is Phase.PORTAL_SPACE:
                return
            elif self.phase is not Phase.IN_WORLD:
                self.answer(self.waiting.popleft(), Outcome.NOT_SENT, "Not in world")
            elif self._is_stooping:
                self.emit(StandUp())
                return
            else:
                self.current, self.due = self.waiting.popleft(), self.now + REPLY_TIME
                self.begin(self.current)
