"""Interaction: sends actions to the server in turn, and matches each reply to its action.

Each action is sent once, at any range. The server orders the walk and finishes the action by itself.
"""

from actors.messages.interaction import (
    CancelServerAction,
    PickupRecovery,
    ProbePickupRecovery,
    Select,
    ServerAction,
    ServerActionEnded,
    ServerActionSent,
)
from actors.messages.items import Inventory
from actors.messages.movement import DropWalk, Escape, Halt, Jumped, KeysChanged, OrderEnded, OrderStarted
from actors.messages.requests import Outcome
from actors.messages.session import LinkStalled, Phase, PhaseChanged, Send, Traffic
from actors.messages.world import EntityChanged, PlayerKnown
from actors.requests.pending import WALK_FAILURES, Pending
from actors.requests.refusals import Notice, refusal_text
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
MAX_PICKUP_RECOVERY = 3.0
"""Seconds after a pickup by which the server has certainly finished its standing-up animation."""

_PICKUP_MOTIONS = {command.short for command in PICKUPS}


class Interaction(Actor):
    """Sends one action at a time, in order. An urgent one may replace an action that is still walking."""

    latest_only = (Inventory,)

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._phase = Phase.CONNECTING
        self._player: int | None = None
        self._inventory = Inventory()
        self._hidden = False
        self._under_order = False
        self._cancelled_walk: Pending | None = None
        self._walking_for: Pending | None = None
        self._unsent: list[ServerAction] = []
        self._sent: list[Pending] = []
        self._next_use_at = 0.0
        self._busy_until = 0.0
        self._link_up_since: float | None = 0.0
        self._lateness = 0.0

    @property
    def deadline(self) -> float | None:
        return earliest(self._next_use_at if self._next_in_turn() else None, self._reply_due)

    @property
    def _reply_due(self) -> float | None:
        """When the oldest action times out. Outages do not count, or a late reply would go to the next action."""
        if not self._sent or self._link_up_since is None:
            return None
        return max(self._sent[0].sent_at, self._link_up_since) + REPLY_TIMEOUT

    def wake(self) -> None:
        while (due := self._reply_due) is not None and due <= self.now:
            self._end(self._sent[0], Outcome.TIMED_OUT, "The server did not answer.")
        self._send_due()

    @handles
    def _on_link_stalled(self, link: LinkStalled) -> None:
        self._link_up_since = None if link.stalled else self.now

    @handles
    def _on_traffic(self, traffic: Traffic) -> None:
        """Notes how late the next message is: a `Traffic` comes just before the message that it describes."""
        self._lateness = traffic.lateness

    @handles
    def _on_phase_changed(self, changed: PhaseChanged) -> None:
        self._phase = changed.phase
        self._send_due()

    @handles
    def _on_player_known(self, known: PlayerKnown) -> None:
        self._player = known.guid
        while known.guid is None and self._sent:
            self._end(self._sent[0], Outcome.CANCELLED, "The character left the world.")

    @handles
    def _on_inventory(self, inventory: Inventory) -> None:
        self._inventory = inventory

    @handles
    def _queue(self, server_action: ServerAction) -> None:
        ahead = sum(each.urgent for each in self._unsent) if server_action.urgent else len(self._unsent)
        self._unsent.insert(ahead, server_action)
        self._send_due()

    def _next_in_turn(self) -> ServerAction | None:
        if not self._unsent or self._phase is not Phase.IN_WORLD:
            return None
        server_action = self._unsent[0]
        return server_action if all(server_action.urgent and each.can_be_overtaken for each in self._sent) else None

    def _send_due(self) -> None:
        # Actions may wait in portal space, for which Session has a timeout.
        while self._unsent and not self._phase.is_playing:
            self.emit(
                ServerActionEnded(server_action=self._unsent.pop(0), outcome=Outcome.NOT_SENT, reason="Not in world")
            )
        server_action = self._next_in_turn()
        if server_action is None or (isinstance(server_action.action, UseItem) and self.now < self._next_use_at):
            return
        is_busy = self.now < self._busy_until
        if is_busy and not isinstance(server_action.action, PutItemInContainer) and (marker := self._idle_move()):
            self._send(marker, held=True)
        else:
            self._send(self._unsent.pop(0), held=is_busy)

    @handles
    def _probe_recovery(self, _: ProbePickupRecovery) -> None:
        if self.now < self._busy_until and not self._sent and (marker := self._idle_move()):
            self._send(marker, held=True)

    def _idle_move(self) -> ServerAction | None:
        """Returns a no-op item move, whose reply marks the end of the recovery from a pickup.

        ACE refuses most actions during the recovery and does not announce its end, but holds one PutItemInContainer.
        """
        for pack in self._inventory.packs:
            for first in pack.items[:1] or pack.packs[:1]:
                return ServerAction(action=PutItemInContainer(guid=first.guid, container=pack.guid))
        return None

    def _send(self, server_action: ServerAction, *, held: bool) -> None:
        if server_action.target is not None or isinstance(server_action.action, ENDS_A_WALK):
            self._end_walks(Ending.REPLACED)
        if isinstance(server_action.action, UseItem):
            self._next_use_at = self.now + USE_SPACING
        self._busy_until = 0.0
        self._sent.append(Pending(server_action, self.now, held))
        self.emit(ServerActionSent(server_action=server_action))
        self.emit(Send(message=server_action.action))

    @handles
    def _cancel(self, cancel: CancelServerAction) -> None:
        server_action = cancel.server_action
        if any(each is server_action for each in self._unsent):
            self._unsent = [each for each in self._unsent if each is not server_action]
            self.emit(
                ServerActionEnded(server_action=server_action, outcome=Outcome.CANCELLED, reason="It was withdrawn.")
            )
            self._send_due()
        elif any(each.server_action is server_action and each.can_be_stopped for each in self._sent):
            self._halt()

    @handles
    def _escape(self, _: Escape) -> None:
        if self._under_order or any(each.can_be_stopped for each in self._sent):
            self._halt()
        elif not any(each.ending is Ending.USER_INPUT for each in self._sent):  # The same key may have abandoned it.
            self.emit(Select(guid=None))

    @handles
    def _on_entity_changed(self, changed: EntityChanged) -> None:
        """Halts when we reappear mid-walk: touching a portal teleports us, but ACE waits 15 s for the walk to end."""
        if changed.entity.guid == self._player:
            was_hidden, self._hidden = self._hidden, changed.entity.hidden
            if was_hidden and not self._hidden and any(each.walked for each in self._sent):
                self._halt()

    def _halt(self) -> None:
        self._under_order = False
        self._end_walks(Ending.USER_INPUT)
        self.emit(Halt(cancel_request=True))

    @handles
    def _on_update_motion(self, update: UpdateMotion) -> None:
        """Tracks our walks and pickups from the wire, since after packet loss an order and its reply come together."""
        movement = update.movement
        if update.guid != self._player or update.autonomous:
            return
        if isinstance(movement, MoveToObject | MoveToPosition):
            pending = self._waiting_for(movement.target if isinstance(movement, MoveToObject) else None)
            self._interrupt_walks(Ending.REPLACED, keep=pending)
            self._cancelled_walk = pending if pending and pending.ending is Ending.USER_INPUT else None
            if pending:
                pending.ordered_at = self.now - self._lateness
                self._send_due()
        elif (
            isinstance(movement, Interpreted)
            and movement.forward in _PICKUP_MOTIONS
            and (pending := self._waiting_for(None))
        ):
            pending.picked_up = True
        elif isinstance(movement, Interpreted) and movement.forward == Command.DEAD.short:
            self._fail_walks_on_death()

    @handles
    def _on_victim_notification(self, _: VictimNotification) -> None:
        self._fail_walks_on_death()

    def _fail_walks_on_death(self) -> None:
        """Fails even a walk that arrived: the server may not have seen that, and replies the same either way."""
        for pending in self._sent:
            if pending.walked and pending.ending not in WALK_FAILURES:
                pending.ending = Ending.LEFT_WORLD

    @handles
    def _on_player_teleport(self, _: PlayerTeleport) -> None:
        self._interrupt_walks(Ending.TELEPORTED)

    def _interrupt_walks(self, ending: Ending, keep: Pending | None = None) -> None:
        """Marks the walks as ended now, since MovementController's report can come after the server's reply."""
        for pending in self._sent:
            if pending.walked and pending is not keep and pending.ending in (None, Ending.MOTION_CHANGED):
                pending.ending = ending

    @handles
    def _on_target_gone(self, gone: DeleteObject | PickupEvent) -> None:
        if pending := self._waiting_for(gone.guid):
            pending.ending, pending.target_gone = pending.ending or Ending.TARGET_GONE, True

    @handles
    def _on_order_started(self, started: OrderStarted) -> None:
        self._under_order = True
        if started.name == "walk":
            self._walking_for = self._waiting_for(started.target)
            if cancelled := self._cancelled_walk:
                self.emit(Halt(cancel_request=True) if cancelled.held else DropWalk())

    @handles
    def _on_order_ended(self, ended: OrderEnded) -> None:
        self._under_order = False
        if pending := self._walking_for:
            pending.ending, self._walking_for = pending.ending or ended.ending, None

    def _waiting_for(self, target: int | None) -> Pending | None:
        """Returns the latest sent action with this target. None matches any, since a walk to a portal names none."""
        approaching = (each for each in reversed(self._sent) if each.server_action.target is not None)
        return next((each for each in approaching if target in (None, each.server_action.target)), None)

    @handles
    def _on_own_move(self, _: KeysChanged | Jumped) -> None:
        self._end_walks(Ending.USER_INPUT)

    def _end_walks(self, ending: Ending) -> None:
        for pending in self._sent:
            if pending.ending not in WALK_FAILURES:  # The server may not have seen us arrive yet.
                pending.ending = ending

    @handles
    def _on_notice(self, notice: Notice) -> None:
        if self._sent and (refusal := refusal_text(notice)):
            pending = self._sent[-1]
            pending.refusal, pending.error = refusal, 0 if isinstance(notice, TransientText) else notice.error

    @handles
    def _use_done(self, done: UseDone) -> None:
        """Matches a UseDone to an action. It names no object, and is the same for a cancelled Use as for a success."""
        uses = [each for each in self._sent if each.is_use]
        if not uses:
            return
        # A refusal can overtake the answer to a cancelled walk, which never carries an error.
        pending = next((each for each in uses if not (done.error and each.walked)), uses[0])
        if done.error or pending.failed:
            self._refuse(pending, done.error)
        else:
            self._end(pending, *pending.walk_failure(self.now) or (Outcome.ANSWERED, pending.refusal))

    @handles
    def _move_done(self, reply: MoveReply) -> None:
        if pending := next((each for each in self._sent if completes(reply, each.server_action.action)), None):
            self._end(pending, Outcome.ANSWERED, "")

    @handles
    def _move_failed(self, failed: InventoryServerSaveFailed) -> None:
        pending = next((each for each in self._sent if is_refused_by(failed.guid, each.server_action.action)), None)
        if pending is None:
            if self._sent and failed.guid == self._player:  # A vendor's refusal. A clean UseDone follows.
                self._sent[-1].failed = True
        elif failed.error == CANCELLED and pending.target_gone:
            self._end(pending, *WALK_FAILURES[Ending.TARGET_GONE])
        elif failed.error == CANCELLED:
            self._end(pending, *pending.walk_failure(self.now) or (Outcome.CANCELLED, describe_error(CANCELLED)))
        else:
            self._refuse(pending, failed.error)

    def _refuse(self, pending: Pending, error: int) -> None:
        pending.error = error or pending.error
        self._end(pending, Outcome.REFUSED, describe_error(error) if error else pending.refusal)

    def _end(self, pending: Pending, outcome: Outcome, reason: str) -> None:
        self._sent.remove(pending)
        if pending.picked_up:
            self._busy_until = self.now + MAX_PICKUP_RECOVERY
        if pending.picked_up or pending.held:
            self.emit(PickupRecovery(until=self._busy_until))
        self.emit(
            ServerActionEnded(server_action=pending.server_action, outcome=outcome, reason=reason, error=pending.error)
        )
        self._send_due()
