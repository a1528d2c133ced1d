"""Attacks: melee and missile, from the change of stance to the corpse.

The server chases, turns and swings by itself. It repeats the blow only while the target is in reach and the character
has that option on, with AttackDone(0) between blows. Every series ends with an AttackDone of the same code,
whether it was refused, cancelled or won. So what happened is judged from the other messages.
"""

from dataclasses import dataclass

from actors.combat.stances import suitable_stance
from actors.messages.combat import Attack, AttackEnded, AttackStarted, ChangeStance, Fight, StanceChanged, StopAttacking
from actors.messages.entity import Kind
from actors.messages.items import Inventory
from actors.messages.movement import Escape, Halt, Jumped, KeysChanged, OrderEnded, OrderStarted
from actors.messages.requests import Outcome, RequestFinished
from actors.messages.session import Phase, PhaseChanged, Send
from actors.messages.world import EntityRemoved, EntitySpawned
from actors.requests.pending import WALK_FAILURES
from actors.requests.refusals import Notice, refusal_text
from actors.requests.sequential import INTERNAL_TICKET, REPLY_TIME, SequentialRequests
from actors.runtime.actor import WorldReader, handles
from actors.runtime.bus import Bus
from physics.motion.orders import Ending
from protocol import errors
from protocol.enums import CombatMode, Command, DescriptionFlag
from protocol.messages import combat
from protocol.messages.chat import WeenieError
from protocol.messages.movement import Interpreted, UpdateMotion

BLOW_TIMEOUT = 30.0
"""Seconds to wait for any sign of a blow. The server gives up a chase after 15."""
_MAX_SILENT_ENDINGS = 3
"""This many blowless series in a row are a refusal. ACE ends a cancelled one twice, and one at a weapon change."""
_CHASE_CUT_SHORT = (errors.CANCELLED, errors.CHASE_TOO_FAR)
"""Errors for a chase that a key change or the 15 m limit ended. Attacking again resumes it."""
_STANCE_CHANGED = Outcome.CANCELLED, "The stance changed."
"""The outcome of a stance change. If running out of arrows caused it, the server says so only afterwards."""
_UNREACHABLE = (Ending.TIMED_OUT, Ending.OUT_OF_REACH)


@dataclass(slots=True)
class _Series:
    """An attack that was sent, until the server ends it."""

    progressed: bool = False
    refusal: str = ""
    cancelled: bool = False


class Attacks(SequentialRequests[Attack], WorldReader):
    latest_only = (Inventory,)
    waits_for_pickup = True

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._inventory = Inventory()
        self._dead: set[int] = set()
        self._chasing = False
        self._mode = CombatMode.PEACE
        self._fight: Fight | None = None
        self._stance_request: ChangeStance | None = None
        self._series: _Series | None = None
        self._pending_outcome: tuple[Outcome, str] | None = None
        """How the fight ends, once the server has ended the series."""
        self._silent_endings = 0

    def begin(self, request: Attack) -> None:
        target = self.entities.get(request.target)
        self._mode = suitable_stance(self._inventory)
        if request.target is None:
            self.finish(Outcome.NOT_SENT, "Select something to attack.")
        elif target is None or target.guid in self._dead:
            self.finish(Outcome.GONE, "It is dead already." if target else "It is not there.")
        elif target.kind not in (Kind.MONSTER, Kind.PLAYER) or target.guid == self.player:
            self.finish(Outcome.NOT_SENT, f"{target.name} cannot be attacked.")
        elif self._mode is CombatMode.MAGIC:
            self.finish(Outcome.NOT_SENT, "Put away your wand first, or cast a spell.")
        else:
            self._fight, self._stance_request = (
                Fight(target.guid),
                ChangeStance(mode=self._mode, ticket=INTERNAL_TICKET),
            )
            self.due = self.now + BLOW_TIMEOUT
            self.emit(AttackStarted(request=request))
            self.emit(self._stance_request)

    def abandon(self) -> None:
        self._stop(Outcome.CANCELLED, "It was withdrawn.")

    def wake(self) -> None:
        if self._fight and self._fight.killed:  # It has left no corpse.
            self.finish(Outcome.ANSWERED)
        else:
            self._cancel_series()
            self.finish(*self._pending_outcome or (Outcome.TIMED_OUT, "The server did not answer."))
        super().wake()

    def finish(self, outcome: Outcome, reason: str = "") -> None:
        if self.current and self._fight:
            self.emit(AttackEnded(request=self.current, fight=self._fight))
        self._fight = self._stance_request = self._series = self._pending_outcome = None
        self._silent_endings = 0
        super().finish(outcome, reason)

    @handles
    def _on_inventory(self, inventory: Inventory) -> None:
        self._inventory = inventory

    @handles
    def _replace(self, request: Attack) -> None:
        reason = "Another attack took its place."
        while self.waiting:
            self.drop_waiting(self.waiting[0], reason)
        series, fight = self._series, self._fight
        if series and fight and fight.target == request.target and not (series.cancelled or fight.killed):
            # The server takes the new height and power for its next blow.
            self.finish(Outcome.CANCELLED, reason)
            self.current, self._fight = request, Fight(fight.target)
            self.emit(AttackStarted(request=request))
            self._send(request, series)
        else:
            self.waiting.append(request)
            self._stop(Outcome.CANCELLED, reason)

    @handles
    def _on_stance_ready(self, finished: RequestFinished) -> None:
        if finished.request is self._stance_request and self.current:
            self._stance_request = None
            if finished.outcome is Outcome.ANSWERED:
                self._send(self.current, _Series())
            else:
                self.finish(finished.outcome, finished.reason)

    def _send(self, request: Attack, series: _Series) -> None:
        self._series, self.due = series, self.now + BLOW_TIMEOUT
        target, height = request.target or 0, request.height
        if self._mode is CombatMode.MISSILE:
            self.emit(Send(message=combat.TargetedMissileAttack(target=target, height=height, accuracy=request.power)))
        else:
            self.emit(Send(message=combat.TargetedMeleeAttack(target=target, height=height, power=request.power)))

    @handles
    def _on_blow(self, blow: combat.AttackerNotification | combat.EvasionAttackerNotification) -> None:
        """Counts a hit or an evasion. A cleaving weapon also hits bystanders, and only the name tells them apart."""
        fight = self._fight
        target = self.entities.get(fight.target) if fight else None
        if fight and target and self._stance_request is None and target.name == blow.name:
            if isinstance(blow, combat.AttackerNotification):
                self._fight = fight._replace(hits=(*fight.hits, blow.damage))
            else:
                self._fight = fight._replace(evaded=fight.evaded + 1)
            self._record_progress()

    def _record_progress(self) -> None:
        if self._series and self.current and self._fight and not self._fight.killed:
            self._series.progressed, self._series.refusal, self.due = True, "", self.now + BLOW_TIMEOUT
            if not self.current.repeat:
                self._stop(Outcome.ANSWERED, "")

    @handles
    def _on_notice(self, notice: Notice) -> None:
        if self._series and isinstance(notice, WeenieError) and notice.error in _CHASE_CUT_SHORT:
            self._silent_endings = 0
        elif self._series:
            self._series.refusal = refusal_text(notice) or self._series.refusal

    @handles
    def _on_attack_done(self, done: combat.AttackDone) -> None:
        series, request = self._series, self.current
        if series is None or request is None or self._fight is None:
            return
        if not done.error:
            if series.refusal and not (self._fight.hits or self._fight.evaded):
                self._stop(Outcome.REFUSED, series.refusal)  # ACE would swing forever at a player who is no killer.
            else:
                self._record_progress()
            return
        self._series = None
        self._silent_endings = 0 if series.progressed else self._silent_endings + 1
        if self._fight.killed:
            self._finish_if_over()
        elif self._pending_outcome and not (self._pending_outcome == _STANCE_CHANGED and series.refusal):
            self.finish(*self._pending_outcome)
        elif series.refusal or self._silent_endings >= _MAX_SILENT_ENDINGS:
            self.finish(Outcome.REFUSED, series.refusal or "The server gave no reason.")
        elif series.progressed and not request.repeat:
            self.finish(Outcome.ANSWERED)
        else:
            self._send(request, _Series())

    @handles
    def _on_killer_notification(self, kill: combat.KillerNotification) -> None:
        target = self.entities.get(self._fight.target) if self._fight else None
        if self._fight and target and target.name in kill.text:
            self._fight = self._fight._replace(final_blow=True)

    @handles
    def _on_update_motion(self, update: UpdateMotion) -> None:
        movement, fight = update.movement, self._fight
        if not isinstance(movement, Interpreted):
            return
        if movement.forward != Command.DEAD.short:
            self._dead.discard(update.guid)
        elif update.guid in self.entities:
            self._dead.add(update.guid)
        if fight and fight.target in self._dead:
            self._mark_killed(fight)
        elif fight and self._series and update.guid == self.player and not update.autonomous and movement.forward:
            self._series.progressed |= movement.forward != Command.READY.short  # An arrow may go wide unreported.

    @handles
    def _on_update_health(self, update: combat.UpdateHealth) -> None:
        if self._fight and self._fight.target == update.guid and update.fraction == 0:
            self._mark_killed(self._fight)

    def _mark_killed(self, fight: Fight) -> None:
        if not fight.killed:
            self._fight, self._stance_request, self.due = fight._replace(killed=True), None, self.now + REPLY_TIME

    @handles
    def _on_entity_spawned(self, spawned: EntitySpawned) -> None:
        """Finds the target's corpse, which names no owner but appears just before its owner is deleted."""
        fight, corpse = self._fight, self.entities[spawned.guid]
        body = self.entities.get(fight.target) if fight and fight.killed else None
        if fight and body and corpse.flags & DescriptionFlag.CORPSE and corpse.name.endswith(body.name):
            self._fight = fight._replace(corpse=corpse.guid)
            self._finish_if_over()

    @handles
    def _on_entity_removed(self, removed: EntityRemoved) -> None:
        self._dead.discard(removed.guid)
        if self._fight and self._fight.target == removed.guid:
            if self._fight.killed:
                self._finish_if_over()
            else:
                self._stop(Outcome.GONE, "It went away.")

    def _finish_if_over(self) -> None:
        if self._fight and self._series is None:
            body = self.entities.get(self._fight.target)
            if body is None or self._pending_outcome or (body.kind is Kind.PLAYER and self._fight.corpse):
                self.finish(Outcome.ANSWERED)

    @handles
    def _cancel_all(self, _: StopAttacking | Escape) -> None:
        while self.waiting:
            self.drop_waiting(self.waiting[0], "The player stopped it.")
        self._stop(Outcome.CANCELLED, "The player stopped it.")

    @handles
    def _on_own_move(self, move: KeysChanged | Jumped) -> None:
        if isinstance(move, Jumped) or move.motion.forward or move.motion.sidestep or move.motion.turn:
            self._chasing = False
            self._stop(Outcome.CANCELLED, "The player moved.")

    @handles
    def _on_stance(self, change: ChangeStance | StanceChanged) -> None:
        if self._series and change.mode not in (self._mode, None):
            self._stop(*_STANCE_CHANGED)

    @handles
    def _on_phase_changed(self, changed: PhaseChanged) -> None:
        if changed.phase is Phase.PORTAL_SPACE:
            self._stop(Outcome.CANCELLED, "The character was teleported.")

    @handles
    def _on_order_started(self, started: OrderStarted) -> None:
        self._chasing = started.name == "walk" and self._fight is not None and started.target == self._fight.target
        if started.name != "walk" or self._series is None:
            return
        if not self._chasing:
            self._stop(Outcome.CANCELLED, "Another action took its place.")
        elif self._series.cancelled:  # The order crossed our cancellation.
            self.emit(Halt(cancel_request=True))

    @handles
    def _on_order_ended(self, ended: OrderEnded) -> None:
        was_chasing, self._chasing = self._chasing, False
        if was_chasing and ended.ending in _UNREACHABLE:
            self._stop(*WALK_FAILURES[ended.ending])

    def _stop(self, outcome: Outcome, reason: str) -> None:
        """Ends the fight once the server confirms, so that its AttackDone is not matched to the next fight."""
        if self._fight is None:
            return
        self._pending_outcome = self._pending_outcome or (outcome, reason)
        if self._fight.killed:
            self._finish_if_over()
        elif self._series:
            self._cancel_series()
        else:
            self.finish(outcome, reason)

    def _cancel_series(self) -> None:
        if self._series and not self._series.cancelled:
            self._series.cancelled = True
            self.emit(Send(message=combat.CancelAttack()))
            if self._chasing:
                self.emit(Halt(cancel_request=True))
