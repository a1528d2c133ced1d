"""Casting: one spell after another.

The server ends a cast with a UseDone that often has no error even when it did nothing. A spell counts as cast only if
our character was seen to make its gestures, and nothing went wrong meanwhile.
"""

from actors.messages.character import Sheet, SheetChanged
from actors.messages.combat import Cast, ChangeStance
from actors.messages.interaction import CancelServerAction, ServerAction, ServerActionEnded, ServerActionSent
from actors.messages.requests import Outcome, RequestFinished
from actors.messages.world import PlayerKnown
from actors.requests.sequential import INTERNAL_TICKET, SequentialRequests
from actors.runtime.actor import handles
from actors.runtime.bus import Bus
from protocol import errors
from protocol.enums import CombatMode, Command
from protocol.errors import describe_error
from protocol.messages.magic import CastTargetedSpell, CastUntargetedSpell
from protocol.messages.movement import Interpreted, UpdateMotion
from protocol.messages.objects import Script

_FIZZLE_EFFECT = 0x51


class Casting(SequentialRequests[Cast]):
    latest_only = (SheetChanged,)

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._sheet = Sheet()
        self._player: int | None = None
        self._awaited: ChangeStance | ServerAction | None = None
        self._gestured = self._fizzled = False

    def begin(self, request: Cast) -> None:
        if request.spell not in self._sheet.spells:  # ACE might never answer.
            self.finish(Outcome.NOT_SENT, "That spell is not in your spellbook.")
        else:
            self.due = None  # Each of the two steps has a limit of its own.
            self._awaited = ChangeStance(mode=CombatMode.MAGIC, ticket=INTERNAL_TICKET)
            self.emit(self._awaited)

    def abandon(self) -> None:
        if isinstance(self._awaited, ServerAction):
            self.emit(CancelServerAction(server_action=self._awaited))
        else:
            self.finish(Outcome.CANCELLED, "It was withdrawn.")

    def finish(self, outcome: Outcome, reason: str = "") -> None:
        if isinstance(self._awaited, ServerAction):
            self.emit(CancelServerAction(server_action=self._awaited))
        self._awaited = None
        super().finish(outcome, reason)

    @handles
    def _on_sheet_changed(self, changed: SheetChanged) -> None:
        self._sheet = changed.sheet

    @handles
    def _on_player_known(self, known: PlayerKnown) -> None:
        self._player = known.guid

    @handles
    def _queue(self, request: Cast) -> None:
        """Queues a cast. Of those that the player asks for during another cast, only the last is kept."""
        for earlier in [each for each in self.waiting if not (each.ticket or request.ticket)]:
            self.drop_waiting(earlier, "Another spell took its place.")
        self.waiting.append(request)

    @handles
    def _on_stance_ready(self, finished: RequestFinished) -> None:
        request = self.current
        if finished.request is not self._awaited or request is None:
            return
        if finished.outcome is not Outcome.ANSWERED:
            self.finish(finished.outcome, finished.reason)
            return
        spell, target = request.spell, request.target
        action = CastUntargetedSpell(spell=spell) if target is None else CastTargetedSpell(target=target, spell=spell)
        self._awaited = ServerAction(action=action)
        self.emit(self._awaited)

    @handles
    def _start_watching(self, sent: ServerActionSent) -> None:
        """Resets the evidence when the cast is sent: anything seen earlier belongs to another action."""
        if sent.server_action is self._awaited:
            self._gestured = self._fizzled = False

    @handles
    def _on_update_motion(self, update: UpdateMotion) -> None:
        motion = update.movement
        if update.guid == self._player and not update.autonomous and isinstance(motion, Interpreted):
            is_gesture = bool(motion.commands) or motion.forward not in (None, Command.READY.short)
            self._gestured |= is_gesture and motion.stance == Command.MAGIC.short

    @handles
    def _on_script(self, effect: Script) -> None:
        """Detects a fizzle from its visual effect, the only sign that a player killer who moves too far gets."""
        self._fizzled |= effect.guid == self._player and effect.script == _FIZZLE_EFFECT

    @handles
    def _on_action_ended(self, ended: ServerActionEnded) -> None:
        if ended.server_action is not self._awaited:
            return
        self._awaited = None
        if self._fizzled or ended.error == errors.FIZZLED:
            self.finish(Outcome.FIZZLED, describe_error(errors.FIZZLED))
        elif ended.error == errors.NO_TARGET:
            self.finish(Outcome.GONE, "The target is not there.")
        elif ended.outcome is not Outcome.ANSWERED:
            self.finish(ended.outcome, ended.reason)
        elif ended.error or not self._gestured:
            self.finish(Outcome.REFUSED, ended.reason or "The server gave no reason.")
        else:
            self.finish(Outcome.ANSWERED)
