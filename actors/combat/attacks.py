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
from actors.requests.refusals import Notice, complaint_in
from actors.requests.sequential import OWN_TICKET, REPLY_TIME, SequentialRequests
from actors.runtime.actor import WorldReader, handles
from actors.runtime.bus import Bus
from physics.motion.orders import Ending
from protocol import errors
from protocol.enums import CombatMode, Command, DescriptionFlag
from protocol.messages import combat
from protocol.messages.chat import WeenieError
from protocol.messages.movement import Interpreted, UpdateMotion

PATIENCE = 30.0
"""Seconds without any sign of a blow. The server gives up a chase after 15."""
_SILENT_ENDINGS = 3
"""ACE ends a cancelled series twice, and ends one unasked on a change of weapon. More in a row are a refusal."""
_CHASE_CUT_SHORT = (errors.CANCELLED, errors.CHASE_TOO_FAR)
"""By a change of keys, or after 15 m. Attacking again takes it up."""
_STANCE_CHANGED = Outcome.CANCELLED, "The stance changed."
"""The server says why only afterwards, when it was the last arrow that did it."""
_UNREACHABLE = (Ending.TIMED_OUT, Ending.OUT_OF_REACH)


@dataclass(slots=True)
class _Series:
    """An attack that was sent, until the server ends it."""

    progressed: bool = False
    complaint: str = ""
    cancelled: bool = False


class Attacks(SequentialRequests[Attack], WorldReader):
    latest_only = (Inventory,)
    needs_to_stand = True

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._belongings = Inventory()
        self._dead: set[int] = set()
        self._chasing = False
        self._mode = CombatMode.PEACE
        self._fight: Fight | None = None
        self._stance_request: ChangeStance | None = None
        self._series: _Series | None = None
        self._verdict: tuple[Outcome, str] | None = None
        """How the fight ends, once the server has ended the series."""
        self._silent_endings = 0

    def begin(self, request: Attack) -> None:
        target = self.entities.get(request.target)
        self._mode = suitable_stance(self._belongings)
        if request.target is None:
            self.finish(Outcome.NOT_SENT, "Select something to attack.")
        elif target is None or target.guid in self._dead:
            self.finish(Outcome.GONE, "It is dead already." if target else "It is not there.")
        elif target.kind not in (Kind.MONSTER, Kind.PLAYER) or target.guid == self.player:
            self.finish(Outcome.NOT_SENT, f"{target.name} cannot be attacked.")
        elif self._mode is CombatMode.MAGIC:
            self.finish(Outcome.NOT_SENT, "Put away your wand first, or cast a spell.")
        else:
            self._fight, self._stance_request = Fight(target.guid), ChangeStance(mode=self._mode, ticket=OWN_TICKET)
            self.due = self.now + PATIENCE
            self.emit(AttackStarted(request=request))
            self.emit(self._stance_request)

    def abandon(self) -> None:
        self._stop(Outcome.CANCELLED, "It was withdrawn.")

    def wake(self) -> None:
        if self._fight and self._fight.killed:  # It has left no corpse.
            self.finish(Outcome.ANSWERED)
        else:
            self._cancel_series()
            self.finish(*self._verdict or (Outcome.TIMED_OUT, "The server did not answer."))
        super().wake()

    def finish(self, outcome: Outcome, reason: str = "") -> None:
        if self.current and self._fight:
            self.emit(AttackEnded(request=self.current, fight=self._fight))
        self._fight = self._stance_request = self._series = self._verdict = None
        self._silent_endings = 0
        super().finish(outcome, reason)

    @handles
    def _note_belongings(self, belongings: Inventory) -> None:
        self._belongings = belongings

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
    def _take_guard(self, finished: RequestFinished) -> None:
        if finished.request is self._stance_request and self.current:
            self._stance_request = None
            if finished.outcome is Outcome.ANSWERED:
                self._send(self.current, _Series())
            else:
                self.finish(finished.outcome, finished.reason)

    def _send(self, request: Attack, series: _Series) -> None:
        self._series, self.due = series, self.now + PATIENCE
        target, height = request.target or 0, request.height
        if self._mode is CombatMode.MISSILE:
            self.emit(Send(message=combat.TargetedMissileAttack(target=target, height=height, accuracy=request.power)))
        else:
            self.emit(Send(message=combat.TargetedMeleeAttack(target=target, height=height, power=request.power)))

    @handles
    def _note_blow(self, blow: combat.AttackerNotification | combat.EvasionAttackerNotification) -> None:
        """A cleaving weapon also hits bystanders, and only the name tells them apart."""
        fight = self._fight
        if fight and self._stance_request is None and self._is_named(fight.target, blow.name):
            if isinstance(blow, combat.AttackerNotification):
                self._fight = fight._replace(hits=(*fight.hits, blow.damage))
            else:
                self._fight = fight._replace(evaded=fight.evaded + 1)
            self._note_progress()

    def _note_progress(self) -> None:
        if self._series and self.current and self._fight and not self._fight.killed:
            self._series.progressed, self._series.complaint, self.due = True, "", self.now + PATIENCE
            if not self.current.repeat:
                self._stop(Outcome.ANSWERED, "")

    @handles
    def _note_complaint(self, notice: Notice) -> None:
        if self._series and isinstance(notice, WeenieError) and notice.error in _CHASE_CUT_SHORT:
            self._silent_endings = 0
        elif self._series:
            self._series.complaint = complaint_in(notice) or self._series.complaint

    @handles
    def _note_done(self, done: combat.AttackDone) -> None:
        series, request = self._series, self.current
        if series is None or request is None or self._fight is None:
            return
        if not done.error:
            if series.complaint and not (self._fight.hits or self._fight.evaded):
                self._stop(Outcome.REFUSED, series.complaint)  # ACE would swing forever at a player who is no killer.
            else:
                self._note_progress()
            return
        self._series = None
        self._silent_endings = 0 if series.progressed else self._silent_endings + 1
        if self._fight.killed:
            self._finish_if_over()
        elif self._verdict and not (self._verdict == _STANCE_CHANGED and series.complaint):
            self.finish(*self._verdict)
        elif series.complaint or self._silent_endings >= _SILENT_ENDINGS:
            self.finish(Outcome.REFUSED, series.complaint or "The server gave no reason.")
        elif series.progressed and not request.repeat:
            self.finish(Outcome.ANSWERED)
        else:
            self._send(request, _Series())

    @handles
    def _note_kill(self, kill: combat.KillerNotification) -> None:
        target = self.entities.get(self._fight.target) if self._fight else None
        if self._fight and target and target.name in kill.text:
            self._fight = self._fight._replace(final_blow=True)

    @handles
    def _note_motion(self, update: UpdateMotion) -> None:
        movement, fight = update.movement, self._fight
        if not isinstance(movement, Interpreted):
            return
        if movement.forward != Command.DEAD.short:
            self._dead.discard(update.guid)
        elif update.guid in self.entities:
            self._dead.add(update.guid)
        if fight and fight.target in self._dead:
            self._note_death(fight)
        elif fight and self._series and update.guid == self.player and not update.autonomous and movement.forward:
            self._series.progressed |= movement.forward != Command.READY.short  # An arrow may go wide unreported.

    @handles
    def _note_health(self, update: combat.UpdateHealth) -> None:
        if self._fight and self._fight.target == update.guid and update.fraction == 0:
            self._note_death(self._fight)

    def _note_death(self, fight: Fight) -> None:
        if not fight.killed:
            self._fight, self._stance_request, self.due = fight._replace(killed=True), None, self.now + REPLY_TIME

    @handles
    def _note_corpse(self, spawned: EntitySpawned) -> None:
        """Nothing names the owner of a corpse, but it appears just before its owner is deleted."""
        fight, corpse = self._fight, self.entities[spawned.guid]
        body = self.entities.get(fight.target) if fight and fight.killed else None
        if fight and body and corpse.flags & DescriptionFlag.CORPSE and corpse.name.endswith(body.name):
            self._fight = fight._replace(corpse=corpse.guid)
            self._finish_if_over()

    @handles
    def _note_removal(self, removed: EntityRemoved) -> None:
        self._dead.discard(removed.guid)
        if self._fight and self._fight.target == removed.guid:
            if self._fight.killed:
                self._finish_if_over()
            else:
                self._stop(Outcome.GONE, "It went away.")

    def _finish_if_over(self) -> None:
        if self._fight and self._series is None:
            body = self.entities.get(self._fight.target)
            if body is None or self._verdict or (body.kind is Kind.PLAYER and self._fight.corpse):
                self.finish(Outcome.ANSWERED)

    @handles
    def _give_up(self, _: StopAttacking | Escape) -> None:
        while self.waiting:
            self.drop_waiting(self.waiting[0], "The player stopped it.")
        self._stop(Outcome.CANCELLED, "The player stopped it.")

    @handles
    def _note_own_move(self, move: KeysChanged | Jumped) -> None:
        if isinstance(move, Jumped) or move.motion.forward or move.motion.sidestep or move.motion.turn:
            self._chasing = False
            self._stop(Outcome.CANCELLED, "The player moved.")

    @handles
    def _note_stance(self, change: ChangeStance | StanceChanged) -> None:
        if self._series and change.mode not in (self._mode, None):
            self._stop(*_STANCE_CHANGED)

    @handles
    def _note_teleport(self, changed: PhaseChanged) -> None:
        if changed.phase is Phase.PORTAL_SPACE:
            self._stop(Outcome.CANCELLED, "The character was teleported.")

    @handles
    def _note_order(self, started: OrderStarted) -> None:
        self._chasing = started.name == "walk" and self._fight is not None and started.target == self._fight.target
        if started.name != "walk" or self._series is None:
            return
        if not self._chasing:
            self._stop(Outcome.CANCELLED, "Another action took its place.")
        elif self._series.cancelled:  # The order crossed our cancellation.
            self.emit(Halt(cancel_request=True))

    @handles
    def _note_order_end(self, ended: OrderEnded) -> None:
        was_chasing, self._chasing = self._chasing, False
        if was_chasing and ended.ending in _UNREACHABLE:
            self._stop(*WALK_FAILURES[ended.ending])

    def _stop(self, outcome: Outcome, reason: str) -> None:
        """The fight ends only when the server agrees, so that its AttackDone is not taken for the next one's."""
        if self._fight is None:
            return
        self._verdict = self._verdict or (outcome, reason)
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

    def _is_named(self, guid: int, name: str) -> bool:
        return guid in self.entities and self.entities[guid].name == name
