"""Interaction: whose turn it is to ask the server for something, and which of its replies is whose.

Each action is sent once, at any range. The server orders the walk and finishes the action by itself.
"""

from actors.messages.interaction import (
    CancelServerAction,
    Select,
    ServerAction,
    ServerActionEnded,
    ServerActionSent,
    StandUp,
    Stooping,
)
from actors.messages.items import Inventory
from actors.messages.movement import DropWalk, Escape, Halt, Jumped, KeysChanged, OrderEnded, OrderStarted
from actors.messages.requests import Outcome
from actors.messages.session import LinkStalled, Phase, PhaseChanged, Send, Traffic
from actors.messages.world import EntityChanged, PlayerKnown
from actors.requests.pending import WALK_FAILURES, Pending
from actors.requests.refusals import Notice, complaint_in
from actors.requests.replies import ENDS_A_WALK, MoveReply, completes, is_refused_by
from actors.runtime.actor import Actor, earliest, handles
from actors.runtime.bus import Bus
from physics.motion.orders import WALK_TIMEOUT, Ending
from protocol.enums import PICKUPS, Command
from protocol.errors import CANCELLED, describe_error
from protocol.messages.chat import TransientText
from protocol.messages.combat import VictimNotification
from protocol.messages.items import InventoryServerSaveFailed, PutItemInContainer, UseDone, UseItem
from protocol.messages.movement import Interpreted, MoveToObject, MoveToPosition, PlayerTeleport, UpdateMotion
from protocol.messages.objects import DeleteObject, PickupEvent

USE_SPACING = 0.2
REPLY_TIMEOUT = 2 * WALK_TIMEOUT
LONGEST_STOOP = 3.0
"""So long after a pickup, the server has surely finished standing us up again."""

_STOOPS = {command.short for command in PICKUPS}


class Interaction(Actor):
    """One exchange at a time, in the order of asking, unless an urgent one overtakes a walk."""

    latest_only = (Inventory,)

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._phase = Phase.CONNECTING
        self._player: int | None = None
        self._belongings = Inventory()
        self._hidden = False
        self._under_order = False
        self._cancelled_walk: Pending | None = None
        self._walking_for: Pending | None = None
        self._unsent: list[ServerAction] = []
        self._sent: list[Pending] = []
        self._next_use_at = 0.0
        self._busy_until = 0.0
        self._in_touch_since: float | None = 0.0
        self._lateness = 0.0

    @property
    def deadline(self) -> float | None:
        return earliest(self._next_use_at if self._next_in_turn() else None, self._reply_due)

    @property
    def _reply_due(self) -> float | None:
        """An outage does not count: were we to give up, the late reply would be taken for the next request's."""
        if not self._sent or self._in_touch_since is None:
            return None
        return max(self._sent[0].sent_at, self._in_touch_since) + REPLY_TIMEOUT

    def wake(self) -> None:
        while (due := self._reply_due) is not None and due <= self.now:
            self._end(self._sent[0], Outcome.TIMED_OUT, "The server did not answer.")
        self._send_due()

    @handles
    def _note_link(self, link: LinkStalled) -> None:
        self._in_touch_since = None if link.stalled else self.now

    @handles
    def _note_lateness(self, traffic: Traffic) -> None:
        """It comes just before the message that it describes."""
        self._lateness = traffic.lateness

    @handles
    def _note_phase(self, changed: PhaseChanged) -> None:
        self._phase = changed.phase
        self._send_due()

    @handles
    def _know_player(self, known: PlayerKnown) -> None:
        self._player = known.guid
        while known.guid is None and self._sent:
            self._end(self._sent[0], Outcome.CANCELLED, "The character left the world.")

    @handles
    def _note_belongings(self, belongings: Inventory) -> None:
        self._belongings = belongings

    @handles
    def _queue(self, exchange: ServerAction) -> None:
        ahead = sum(each.urgent for each in self._unsent) if exchange.urgent else len(self._unsent)
        self._unsent.insert(ahead, exchange)
        self._send_due()

    def _next_in_turn(self) -> ServerAction | None:
        if not self._unsent or self._phase is not Phase.IN_WORLD:
            return None
        exchange = self._unsent[0]
        return exchange if all(exchange.urgent and each.can_be_overtaken for each in self._sent) else None

    def _send_due(self) -> None:
        # Session limits the stay in portal space.
        while self._unsent and not self._phase.is_playing:
            self.emit(ServerActionEnded(exchange=self._unsent.pop(0), outcome=Outcome.NOT_SENT, reason="Not in world"))
        exchange = self._next_in_turn()
        if exchange is None or (isinstance(exchange.action, UseItem) and self.now < self._next_use_at):
            return
        is_busy = self.now < self._busy_until
        if is_busy and not isinstance(exchange.action, PutItemInContainer) and (marker := self._idle_move()):
            self._send(marker, held=True)
        else:
            self._send(self._unsent.pop(0), held=is_busy)

    @handles
    def _stand_up(self, _: StandUp) -> None:
        if self.now < self._busy_until and not self._sent and (marker := self._idle_move()):
            self._send(marker, held=True)

    def _idle_move(self) -> ServerAction | None:
        """After a pickup ACE refuses most actions for a moment, and does not say when that is over. It does hold one
        PutItemInContainer until then, so the answer to moving an item to where it already is marks the time."""
        for pack in self._belongings.packs:
            for first in pack.items[:1] or pack.packs[:1]:
                return ServerAction(action=PutItemInContainer(guid=first.guid, container=pack.guid))
        return None

    def _send(self, exchange: ServerAction, *, held: bool) -> None:
        if exchange.target is not None or isinstance(exchange.action, ENDS_A_WALK):
            self._end_walks(Ending.REPLACED)
        if isinstance(exchange.action, UseItem):
            self._next_use_at = self.now + USE_SPACING
        self._busy_until = 0.0
        self._sent.append(Pending(exchange, self.now, held))
        self.emit(ServerActionSent(exchange=exchange))
        self.emit(Send(message=exchange.action))

    @handles
    def _abandon(self, abandon: CancelServerAction) -> None:
        exchange = abandon.exchange
        if any(each is exchange for each in self._unsent):
            self._unsent = [each for each in self._unsent if each is not exchange]
            self.emit(ServerActionEnded(exchange=exchange, outcome=Outcome.CANCELLED, reason="It was withdrawn."))
            self._send_due()
        elif any(each.exchange is exchange and each.can_be_stopped for each in self._sent):
            self._halt()

    @handles
    def _escape(self, _: Escape) -> None:
        if self._under_order or any(each.can_be_stopped for each in self._sent):
            self._halt()
        elif not any(each.ending is Ending.USER_INPUT for each in self._sent):  # The same key may have abandoned it.
            self.emit(Select(guid=None))

    @handles
    def _note_reappearing(self, changed: EntityChanged) -> None:
        """Touching a portal on the way to it teleports us, and leaves ACE waiting 15 s for the walk to end."""
        if changed.entity.guid == self._player:
            was_hidden, self._hidden = self._hidden, changed.entity.hidden
            if was_hidden and not self._hidden and any(each.walked for each in self._sent):
                self._halt()

    def _halt(self) -> None:
        self._under_order = False
        self._end_walks(Ending.USER_INPUT)
        self.emit(Halt(cancel_request=True))

    @handles
    def _note_own_motion(self, update: UpdateMotion) -> None:
        """Straight from the wire, as the reply will be: after a loss the two arrive together."""
        movement = update.movement
        if update.guid != self._player or update.autonomous:
            return
        if isinstance(movement, MoveToObject | MoveToPosition):
            pending = self._waiting_for(movement.target if isinstance(movement, MoveToObject) else None)
            self._cut_short(Ending.REPLACED, sparing=pending)
            self._cancelled_walk = pending if pending and pending.ending is Ending.USER_INPUT else None
            if pending:
                pending.ordered_at = self.now - self._lateness
                self._send_due()
        elif isinstance(movement, Interpreted) and movement.forward in _STOOPS and (pending := self._waiting_for(None)):
            pending.stooped = True
        elif isinstance(movement, Interpreted) and movement.forward == Command.DEAD.short:
            self._die()

    @handles
    def _note_death(self, _: VictimNotification) -> None:
        self._die()

    def _die(self) -> None:
        """We may have arrived without the server's seeing it, and its answer would be the same."""
        for pending in self._sent:
            if pending.walked and pending.ending not in WALK_FAILURES:
                pending.ending = Ending.LEFT_WORLD

    @handles
    def _note_teleport(self, _: PlayerTeleport) -> None:
        self._cut_short(Ending.TELEPORTED)

    def _cut_short(self, ending: Ending, sparing: Pending | None = None) -> None:
        """The body's own report of this can come after the server's reply."""
        for pending in self._sent:
            if pending.walked and pending is not sparing and pending.ending in (None, Ending.MOTION_CHANGED):
                pending.ending = ending

    @handles
    def _note_target_gone(self, gone: DeleteObject | PickupEvent) -> None:
        if pending := self._waiting_for(gone.guid):
            pending.ending, pending.target_gone = pending.ending or Ending.TARGET_GONE, True

    @handles
    def _note_order(self, started: OrderStarted) -> None:
        self._under_order = True
        if started.name == "walk":
            self._walking_for = self._waiting_for(started.target)
            if cancelled := self._cancelled_walk:
                self.emit(Halt(cancel_request=True) if cancelled.held else DropWalk())

    @handles
    def _note_order_end(self, ended: OrderEnded) -> None:
        self._under_order = False
        if pending := self._walking_for:
            pending.ending, self._walking_for = pending.ending or ended.ending, None

    def _waiting_for(self, target: int | None) -> Pending | None:
        """A walk to a portal names no target."""
        approaching = (each for each in reversed(self._sent) if each.exchange.target is not None)
        return next((each for each in approaching if target in (None, each.exchange.target)), None)

    @handles
    def _note_own_move(self, _: KeysChanged | Jumped) -> None:
        self._end_walks(Ending.USER_INPUT)

    def _end_walks(self, ending: Ending) -> None:
        for pending in self._sent:
            if pending.ending not in WALK_FAILURES:  # The server may not have seen us arrive yet.
                pending.ending = ending

    @handles
    def _note_complaint(self, notice: Notice) -> None:
        if self._sent and (complaint := complaint_in(notice)):
            pending = self._sent[-1]
            pending.complaint, pending.error = complaint, 0 if isinstance(notice, TransientText) else notice.error

    @handles
    def _use_done(self, done: UseDone) -> None:
        """It names no object, and answers a cancelled Use exactly as a successful one."""
        uses = [each for each in self._sent if each.is_use]
        if not uses:
            return
        # A refusal can overtake the answer to a cancelled walk, which never carries an error.
        pending = next((each for each in uses if not (done.error and each.walked)), uses[0])
        if done.error or pending.failed:
            self._refuse(pending, done.error)
        else:
            self._end(pending, *pending.walk_failure(self.now) or (Outcome.ANSWERED, pending.complaint))

    @handles
    def _move_done(self, reply: MoveReply) -> None:
        if pending := next((each for each in self._sent if completes(reply, each.exchange.action)), None):
            self._end(pending, Outcome.ANSWERED, "")

    @handles
    def _move_failed(self, refusal: InventoryServerSaveFailed) -> None:
        pending = next((each for each in self._sent if is_refused_by(refusal.guid, each.exchange.action)), None)
        if pending is None:
            if self._sent and refusal.guid == self._player:  # So a vendor refuses, before a UseDone with no error.
                self._sent[-1].failed = True
        elif refusal.error == CANCELLED and pending.target_gone:
            self._end(pending, *WALK_FAILURES[Ending.TARGET_GONE])
        elif refusal.error == CANCELLED:
            self._end(pending, *pending.walk_failure(self.now) or (Outcome.CANCELLED, describe_error(CANCELLED)))
        else:
            self._refuse(pending, refusal.error)

    def _refuse(self, pending: Pending, error: int) -> None:
        pending.error = error or pending.error
        self._end(pending, Outcome.REFUSED, describe_error(error) if error else pending.complaint)

    def _end(self, pending: Pending, outcome: Outcome, reason: str) -> None:
        self._sent.remove(pending)
        if pending.stooped:
            self._busy_until = self.now + LONGEST_STOOP
        if pending.stooped or pending.held:
            self.emit(Stooping(until=self._busy_until))
        self.emit(ServerActionEnded(exchange=pending.exchange, outcome=outcome, reason=reason, error=pending.error))
        self._send_due()
