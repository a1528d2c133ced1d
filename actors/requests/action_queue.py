"""The part of the request engine that sends actions when the server is ready, and matches each reply to its action.

Each action is sent once, at any range. The server orders the walk and finishes the action by itself.
"""

import math
from typing import NamedTuple

from actors.messages.interaction import Select
from actors.messages.movement import DropWalk, Escape, Halt, Jumped, KeysChanged, OrderEnded, OrderStarted
from actors.messages.requests import Outcome
from actors.messages.session import Phase, Send, Traffic
from actors.messages.world import EntityChanged
from actors.requests.action import WALK_FAILURES, ServerAction
from actors.requests.replies import ENDS_A_WALK, MoveReply, completes, is_refused_by
from actors.requests.view import RequestView
from actors.runtime.actor import handles
from actors.runtime.bus import Bus
from physics.motion.orders import WALK_TIMEOUT, Ending
from protocol.enums import PICKUPS, Command
from protocol.errors import CANCELLED, describe_error
from protocol.link.send_times import STAMP_UNIT
from protocol.messages.items import InventoryServerSaveFailed, PutItemInContainer, UseDone, UseItem
from protocol.messages.movement import (
    Interpreted,
    MoveToObject,
    MoveToPosition,
    PlayerTeleport,
    TurnToObject,
    UpdateMotion,
)
from protocol.messages.objects import DeleteObject, PickupEvent

USE_SPACING = 0.2
REPLY_TIMEOUT = 2 * WALK_TIMEOUT
MAX_RECOVERY = 3.0
"""Seconds after its reply by which ACE has certainly finished the animation of a pickup, a potion or a scroll."""
PROBE_SPACING = 8 / 60
"""Seconds before each probe that ACE may refuse. It stays busy a tick longer for each step of an animation."""

_PICKUP_MOTIONS = {command.short for command in PICKUPS}


class _Recovery(NamedTuple):
    """ACE has replied to an action, but refuses most others as busy for a moment, and does not say when that ends."""

    until: float = -math.inf
    probe_at: float = -math.inf
    holds_one_move: bool = False
    """After a pickup it holds one PutItemInContainer until the end, instead of refusing it."""


class ActionQueue(RequestView):
    """Sends one action at a time, in order. An urgent one may replace an action that is still walking."""

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._unsent: list[ServerAction] = []
        self._sent: list[ServerAction] = []
        self._probe: ServerAction | None = None
        self._cancelled_walk: ServerAction | None = None
        self._walking_for: ServerAction | None = None
        self._recovery = _Recovery()
        self._next_use_at = 0.0
        self._is_hidden = False
        self._lateness = 0.0

    @property
    def is_recovering(self) -> bool:
        return self.now < self._recovery.until

    @property
    def is_busy(self) -> bool:
        return self.is_recovering or self._is_acting

    @property
    def _is_acting(self) -> bool:
        """Whether the server is carrying out an action, as opposed to waiting for our walk."""
        return any(each.target is None or each.has_picked_up for each in self._sent if each is not self._probe)

    @property
    def is_approaching(self) -> bool:
        """Whether the server may be walking us to the target of an action."""
        return self._sent_with_target(None) is not None

    @property
    def actions_due(self) -> float:
        """When `advance_actions` next has something to do, unless a message comes first."""
        return min(self._send_time(), self._reply_due())

    @property
    def _latest_send_time(self) -> float:
        """The latest time at which the message being handled can have come, had no packet been lost."""
        return min(self.now, self.now - self._lateness + STAMP_UNIT)

    def queue_action(self, action: ServerAction) -> None:
        ahead = sum(each.is_urgent for each in self._unsent) if action.is_urgent else len(self._unsent)
        self._unsent.insert(ahead, action)

    def cancel_action(self, action: ServerAction, *, halt: bool) -> None:
        """Drops an unsent action. A sent one ends at the server's reply, and with `halt` its walk is stopped."""
        if action in self._unsent:
            self._unsent.remove(action)
            action.outcome = Outcome.CANCELLED
        elif halt and action in self._sent and action.can_be_stopped:
            self._halt()

    def forget_actions(self) -> None:
        self._unsent, self._sent, self._recovery = [], [], _Recovery()

    def fail_walks(self) -> None:
        """For a death. ACE replies the same whether or not it had seen us arrive."""
        for action in self._sent:
            if action.has_walked:
                action.end_walk(Ending.LEFT_WORLD, even_if_arrived=True)

    def advance_actions(self) -> bool:
        """Times out or sends the next action, if that is due. Returns whether there was one."""
        if self._reply_due() <= self.now:
            self._end(self._sent[0], Outcome.TIMED_OUT, "The server did not answer.")
        elif self._send_time() > self.now:
            return False
        elif self._must_recover(self._unsent[0]):
            self._probe = self._make_probe()
            self._send(self._probe or self._unsent.pop(0))
        else:
            self._send(self._unsent.pop(0))
        return True

    def _reply_due(self) -> float:
        """When the oldest action times out. Outages do not count, or a late reply would go to the next action."""
        return max(self._sent[0].sent_at, self.link_up_since) + REPLY_TIMEOUT if self._sent else math.inf

    def _send_time(self) -> float:
        if not self._unsent or self.phase is not Phase.IN_WORLD:
            return math.inf
        action = self._unsent[0]
        if action.message is None and (self._is_acting or not self.is_recovering):
            return math.inf if self._is_acting else -math.inf
        if not all(action.is_urgent and each.can_be_overtaken for each in self._sent):
            return self._recovery.until if action.message is None else math.inf
        if self._must_recover(action):
            return self._recovery.probe_at if self._make_probe() else self._recovery.until
        return self._next_use_at if isinstance(action.message, UseItem) else -math.inf

    def _must_recover(self, action: ServerAction) -> bool:
        is_held = self._recovery.holds_one_move and isinstance(action.message, PutItemInContainer)
        return self.is_recovering and not is_held

    def _make_probe(self) -> ServerAction | None:
        """Returns a move of an item to where it already is, which ACE carries out only once it is no longer busy."""
        for pack in self.inventory.packs:
            for first in pack.items[:1] or pack.packs[:1]:
                return ServerAction(PutItemInContainer(guid=first.guid, container=pack.guid))
        return None

    def _send(self, action: ServerAction) -> None:
        if action.message is None:
            action.outcome = Outcome.ANSWERED
            return
        if action.target is not None or isinstance(action.message, ENDS_A_WALK):
            self._end_all_walks(Ending.REPLACED)
        if isinstance(action.message, UseItem):
            self._next_use_at = self.now + USE_SPACING
        action.sent_at, action.is_held = self.now, self.is_recovering
        self._sent.append(action)
        self.emit(Send(message=action.message))

    @handles
    def _on_traffic(self, traffic: Traffic) -> None:
        """Notes how late the next message is: a `Traffic` comes just before the message that it describes."""
        self._lateness = traffic.lateness

    @handles
    def _halt_or_deselect(self, _: Escape) -> None:
        if self.order or any(each.can_be_stopped for each in self._sent):
            self._halt()
        elif not any(each.ending is Ending.USER_INPUT for each in self._sent):
            self.emit(Select(guid=None))

    @handles
    def _halt_on_reappearing(self, changed: EntityChanged) -> None:
        """Touching a portal on the way to it teleports us, but ACE waits 15 s for the walk to end unless we halt."""
        if changed.entity.guid == self.player:
            was_hidden, self._is_hidden = self._is_hidden, changed.entity.hidden
            if was_hidden and not self._is_hidden and any(each.has_walked for each in self._sent):
                self._halt()

    def _halt(self) -> None:
        self.order = None
        self._end_all_walks(Ending.USER_INPUT)
        self.emit(Halt(cancel_request=True))

    @handles
    def _on_own_move(self, _: KeysChanged | Jumped) -> None:
        self._end_all_walks(Ending.USER_INPUT)

    def _end_all_walks(self, ending: Ending) -> None:
        """For what we send that cancels the server's wait, even for a walk whose order has yet to reach us."""
        for action in self._sent:
            action.end_walk(ending, even_if_arrived=True)

    @handles
    def _on_own_motion(self, update: UpdateMotion) -> None:
        """Follows our walks and gestures on the wire, since after packet loss an order and its reply come together."""
        if update.guid != self.player or update.autonomous:
            return
        match update.movement:
            case MoveToObject(target=target):
                self._on_walk_ordered(self._sent_with_target(target))
            case MoveToPosition():
                self._on_walk_ordered(self._sent_with_target(None))
            case TurnToObject(target=target) if action := self._sent_with_target(target):
                action.found_at = min(action.found_at, self.now)
            case Interpreted(forward=motion) if motion in _PICKUP_MOTIONS and (action := self._sent_with_target(None)):
                action.has_picked_up = True
            case Interpreted(forward=motion, commands=commands) if self._sent:
                self._sent[-1].has_gestured |= bool(commands) or motion not in (None, Command.READY.short)

    def _on_walk_ordered(self, action: ServerAction | None) -> None:
        self._interrupt_walks(Ending.REPLACED, keep=action)
        self._cancelled_walk = action if action and action.ending is Ending.USER_INPUT else None
        if action:
            action.ordered_at, action.found_at = self.now - self._lateness, self.now

    @handles
    def _on_teleport(self, _: PlayerTeleport) -> None:
        self._interrupt_walks(Ending.TELEPORTED)

    def _interrupt_walks(self, ending: Ending, keep: ServerAction | None = None) -> None:
        """Marks the walks as ended now, since MovementController's report can come after the server's reply."""
        for action in self._sent:
            if action.has_walked and action is not keep:
                action.end_walk(ending)

    @handles
    def _on_target_gone(self, gone: DeleteObject | PickupEvent) -> None:
        if action := self._sent_with_target(gone.guid):
            action.is_target_gone = True
            action.end_walk(Ending.TARGET_GONE)

    @handles
    def _on_order_started(self, started: OrderStarted) -> None:
        if started.name == "walk":
            self._walking_for = self._sent_with_target(started.target)
            if cancelled := self._cancelled_walk:
                self.emit(Halt(cancel_request=True) if cancelled.is_held else DropWalk())

    @handles
    def _on_order_ended(self, ended: OrderEnded) -> None:
        action, self._walking_for = self._walking_for, None
        if action:
            action.end_walk(ended.ending)
            action.reached_at = self.now if ended.ending is Ending.ARRIVED else math.inf

    def _sent_with_target(self, target: int | None) -> ServerAction | None:
        """Returns the latest sent action with this target. None matches any, since a walk to a portal names none."""
        approaching = (each for each in reversed(self._sent) if each.target is not None)
        return next((each for each in approaching if target in (None, each.target)), None)

    @handles
    def _on_use_done(self, done: UseDone) -> None:
        """Matches a UseDone to an action. It names no object, and is the same for a cancelled Use as for a success."""
        uses = [each for each in self._sent if each.is_use]
        if not uses:
            return
        # A refusal can overtake the answer to a cancelled walk, which never carries an error.
        action = next((each for each in uses if not (done.error and each.has_walked)), uses[0])
        if done.error or action.is_refused:
            self._refuse(action, done.error)
        else:
            self._end(action, *action.walk_failure(self._latest_send_time) or (Outcome.ANSWERED, ""))

    @handles
    def _on_move_done(self, reply: MoveReply) -> None:
        if action := next((each for each in self._sent if completes(reply, each.message)), None):
            self._end(action, Outcome.ANSWERED, "")

    @handles
    def _on_move_failed(self, failed: InventoryServerSaveFailed) -> None:
        action = next((each for each in self._sent if is_refused_by(failed.guid, each.message)), None)
        if action is None:
            if self._sent and failed.guid == self.player:  # A vendor's refusal. A clean UseDone follows.
                self._sent[-1].is_refused = True
        elif failed.error == CANCELLED and action.is_target_gone:
            self._end(action, *WALK_FAILURES[Ending.TARGET_GONE])
        elif failed.error == CANCELLED and (failure := action.walk_failure(self._latest_send_time)):
            self._end(action, *failure)
        elif failed.error == CANCELLED:
            self._end(action, Outcome.CANCELLED, describe_error(CANCELLED))
        else:
            self._refuse(action, failed.error)

    def _refuse(self, action: ServerAction, error: int) -> None:
        action.error = error
        self._end(action, Outcome.REFUSED, describe_error(error) if error else "")

    def _end(self, action: ServerAction, outcome: Outcome, reason: str) -> None:
        self._sent.remove(action)
        action.outcome, action.reason, action.ended_at = outcome, reason, self.now
        if action.has_picked_up:
            self._recovery = _Recovery(self.now + MAX_RECOVERY, self.now, holds_one_move=True)
        elif action.has_gestured and isinstance(action.message, UseItem):
            self._recovery = _Recovery(self.now + MAX_RECOVERY, self.now + PROBE_SPACING)
        elif action is self._probe and outcome is Outcome.REFUSED:
            self._recovery = _Recovery(self._recovery.until, self.now + PROBE_SPACING)
        elif action.is_held:
            self._recovery = _Recovery()
