"""Interaction: Use and pickup requests, from the moment of intent to the server's reply.

Each is sent once, at any range. The server orders the walk and finishes the action by itself.
"""

from dataclasses import dataclass

from actors.actor import WorldReader, earliest, handles
from actors.bus import Bus
from actors.messages.interaction import Request, Select, Toast, Verb
from actors.messages.movement import DropWalk, Escape, Halt, Jumped, KeysChanged, OrderEnded, OrderStarted
from actors.messages.requests import Outcome, RequestFinished
from actors.messages.session import Phase, PhaseChanged, Send
from physics.orders import WALK_TIMEOUT, Ending
from protocol.errors import describe_error
from protocol.messages.chat import TransientText, WeenieError
from protocol.messages.items import (
    InventoryPutObjInContainer,
    InventoryServerSaveFailed,
    PutItemInContainer,
    UseDone,
    UseItem,
)
from protocol.messages.movement import MoveToObject, MoveToPosition, UpdateMotion
from protocol.messages.objects import DeleteObject

USE_SPACING = 0.2
REPLY_TIMEOUT = 2 * WALK_TIMEOUT
_CANCELLED = 0x36

_WALK_FAILURES: dict[Ending | None, tuple[Outcome, str]] = {
    Ending.USER_INPUT: (Outcome.CANCELLED, "The player moved."),
    Ending.REPLACED: (Outcome.CANCELLED, "Another action took its place."),
    Ending.TARGET_GONE: (Outcome.GONE, "It went away."),
    Ending.OUT_OF_REACH: (Outcome.TIMED_OUT, "It is too high or too low to reach."),
    Ending.TIMED_OUT: (Outcome.TIMED_OUT, "The way there is blocked."),
}


@dataclass(slots=True, eq=False)
class _Pending:
    request: Request
    guid: int
    is_use: bool
    sent_at: float = 0.0
    walked: bool = False
    """The server ordered a walk for it, so it can be cancelled."""
    ending: Ending | None = None
    """The first thing that ended the walk, or would have if there were one."""
    notice: str = ""
    """What the server said while we waited."""

    @property
    def due(self) -> float:
        return self.sent_at + REPLY_TIMEOUT


class Interaction(WorldReader):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._in_world = False
        self._under_order = False
        self._walk_is_cancelled = False
        self._walking_for: _Pending | None = None
        self._unsent: list[_Pending] = []
        self._sent: list[_Pending] = []
        self._next_use_at = 0.0

    @property
    def deadline(self) -> float | None:
        return earliest(self._next_use_at if self._unsent else None, self._sent[0].due if self._sent else None)

    def wake(self) -> None:
        while self._sent and self._sent[0].due <= self.now:
            self._finish(self._sent[0], Outcome.TIMED_OUT, "The server did not answer.")
        self._send_due()

    @handles
    def _note_phase(self, changed: PhaseChanged) -> None:
        self._in_world = changed.phase is Phase.IN_WORLD
        self._send_due()

    @handles
    def _request(self, request: Request) -> None:
        entity = self.entities.get(request.guid or 0)
        if not self._in_world:
            self._decline(request, "Not in world", toast=True)
        elif request.guid is None:
            self._decline(request, "Nothing selected", toast=True)
        elif entity is None:
            self.emit(RequestFinished(request=request, outcome=Outcome.GONE, reason="It is not there."))
        elif request.verb is Verb.PICK_UP and entity.is_creature:
            self._decline(request, "A creature cannot be picked up.")
        elif any(pending.guid == entity.guid for pending in self._sent + self._unsent):
            self._decline(request, "The last request for it is still waiting.")  # ACE would carry out both.
        else:
            is_use = request.verb is Verb.USE or (request.verb is Verb.INTERACT and not entity.loose)
            self._unsent.append(_Pending(request, entity.guid, is_use))
            self._send_due()

    def _send_due(self) -> None:
        while self._unsent and not self._in_world:
            self._decline(self._unsent.pop(0).request, "Not in world", toast=True)
        while self._unsent and (self.now >= self._next_use_at or not self._unsent[0].is_use):
            pending = self._unsent.pop(0)
            self._end_walks(Ending.REPLACED)
            pending.sent_at = self.now
            self._sent.append(pending)
            if pending.is_use:
                self._next_use_at = self.now + USE_SPACING
                self.emit(Send(message=UseItem(guid=pending.guid)))
            else:
                self.emit(Send(message=PutItemInContainer(guid=pending.guid, container=self.player or 0)))

    @handles
    def _escape(self, _: Escape) -> None:
        if self._under_order or any(pending.ending is None for pending in self._sent):
            self.emit(Halt(cancel_request=True))
        else:
            self.emit(Select(guid=None))

    @handles
    def _note_walk_ordered(self, update: UpdateMotion) -> None:
        """Straight from the wire, as the reply will be: after a loss the two arrive together."""
        movement = update.movement
        if update.guid != self.player or not isinstance(movement, MoveToObject | MoveToPosition):
            return
        pending = self._waiting_for(movement.target if isinstance(movement, MoveToObject) else None)
        self._walk_is_cancelled = pending is not None and pending.ending is Ending.USER_INPUT
        if pending:
            pending.walked = True

    @handles
    def _note_target_gone(self, gone: DeleteObject) -> None:
        if pending := self._waiting_for(gone.guid):
            pending.ending = pending.ending or Ending.TARGET_GONE

    @handles
    def _note_order(self, started: OrderStarted) -> None:
        self._under_order = True
        if started.name == "walk":
            self._walking_for = self._waiting_for(started.target)
            if self._walk_is_cancelled:
                self.emit(DropWalk())

    @handles
    def _note_order_end(self, ended: OrderEnded) -> None:
        self._under_order = False
        if pending := self._walking_for:
            pending.ending, self._walking_for = pending.ending or ended.ending, None

    def _waiting_for(self, target: int | None) -> _Pending | None:
        """A walk to a portal names no target."""
        return next((each for each in reversed(self._sent) if target in (None, each.guid)), None)

    @handles
    def _note_own_move(self, _: KeysChanged | Jumped) -> None:
        self._end_walks(Ending.USER_INPUT)

    def _end_walks(self, ending: Ending) -> None:
        for pending in self._sent:
            pending.ending = pending.ending or ending

    @handles
    def _note_notice(self, notice: TransientText | WeenieError) -> None:
        if self._sent:
            self._sent[-1].notice = notice.text if isinstance(notice, TransientText) else describe_error(notice.error)

    @handles
    def _use_done(self, done: UseDone) -> None:
        """It names no object, and answers a cancelled Use exactly as a successful one."""
        uses = [each for each in self._sent if each.is_use]
        if not uses:
            return
        # A refusal can overtake the answer to a cancelled walk, which never carries an error.
        pending = next((each for each in uses if not (done.error and each.walked)), uses[0])
        if done.error:
            self._finish(pending, Outcome.REFUSED, describe_error(done.error))
        elif failure := self._walk_failure(pending):
            self._finish(pending, *failure)
        else:
            self._finish(pending, Outcome.ANSWERED, pending.notice)

    @handles
    def _pickup_done(self, reply: InventoryPutObjInContainer | InventoryServerSaveFailed) -> None:
        pending = next((each for each in self._sent if each.guid == reply.guid and not each.is_use), None)
        if pending is None:
            return
        if isinstance(reply, InventoryPutObjInContainer):
            self._finish(pending, Outcome.ANSWERED, "")
        elif reply.error != _CANCELLED:
            self._finish(pending, Outcome.REFUSED, describe_error(reply.error) if reply.error else pending.notice)
        else:
            self._finish(pending, *self._walk_failure(pending) or (Outcome.CANCELLED, describe_error(reply.error)))

    def _walk_failure(self, pending: _Pending) -> tuple[Outcome, str] | None:
        if not pending.walked:
            return None
        # The server's wait began before our walk did, so it can run out first.
        ran_out = pending.ending is None and self.now - pending.sent_at >= WALK_TIMEOUT
        return _WALK_FAILURES.get(Ending.TIMED_OUT if ran_out else pending.ending)

    def _finish(self, pending: _Pending, outcome: Outcome, reason: str) -> None:
        self._sent.remove(pending)
        self.emit(RequestFinished(request=pending.request, outcome=outcome, reason=reason))

    def _decline(self, request: Request, reason: str, *, toast: bool = False) -> None:
        if toast:
            self.emit(Toast(text=reason))
        self.emit(RequestFinished(request=request, outcome=Outcome.NOT_SENT, reason=reason))
