"""Melee and missile attacks, from the change of stance to the corpse.

The server chases, turns and swings by itself. It repeats the blow only while the target is in reach and the character
has that option on, with AttackDone(0) between blows. Every series of blows ends with an AttackDone of the same code,
whether it was refused, cancelled or won. So what happened is judged from the other messages.
"""

from dataclasses import dataclass

from pydantic import BaseModel

from actors.combat.stances import suitable_stance
from actors.messages.combat import (
    Attack,
    AttackEnded,
    AttackStarted,
    ChangeStance,
    Fight,
    StanceChanged,
    StopAttacking,
    ToggleStance,
)
from actors.messages.entity import Entity, Kind
from actors.messages.movement import Halt, OrderEnded, OrderStarted
from actors.messages.requests import Outcome
from actors.messages.walking import Until, WalkTo
from actors.messages.world import EntityRemoved, EntitySpawned
from actors.requests.action import WALK_FAILURES, ServerAction
from actors.requests.policy import ATTACKS, Order, Policy, Steps, Stop, request_steps
from actors.requests.refusals import Notice, refusal_text
from actors.requests.task import EFFECT_TIMEOUT, NO_ANSWER, RequestError, RequestTask, not_sent
from actors.runtime.actor import handlers_of, handles
from physics.motion.orders import Ending
from protocol import errors
from protocol.enums import CombatMode, Command, DescriptionFlag
from protocol.messages import combat
from protocol.messages.chat import TransientText
from protocol.messages.movement import Interpreted, UpdateMotion

BLOW_TIMEOUT = 30.0
"""Seconds without any sign of a blow. The server gives up a chase after 15."""
_STRIKING_DISTANCE = 1.0
_MAX_SILENT_ENDINGS = 3
"""ACE ends a cancelled series twice, and ends one unasked on a change of weapon. More in a row are a refusal."""
_CHASE_CUT_SHORT = (errors.CANCELLED, errors.CHASE_TOO_FAR)
"""By a change of keys, or after 15 m. Attacking again resumes the chase."""
_STANCE_CHANGED = Outcome.CANCELLED, "The stance changed."
"""When the last arrow did it, the server says so only afterwards."""
_UNREACHABLE = (Ending.TIMED_OUT, Ending.OUT_OF_REACH)


@dataclass(slots=True)
class _Series:
    """An attack that was sent, until the server ends it."""

    has_progressed: bool = False
    refusal: str = ""
    is_cancelled: bool = False


class _Fighter:
    """Follows one fight through its messages, attacking again whenever the server stops short of a kill."""

    def __init__(self, request: Attack, task: RequestTask, target: Entity, mode: CombatMode) -> None:
        self.fight = Fight(target.guid)
        self._request, self._task, self._world, self._target, self._mode = request, task, task.world, target, mode
        self._series: _Series | None = None
        self._verdict: tuple[Outcome, str] | None = None
        """How the fight ends, once the server has ended the series."""
        self._pause: ServerAction | None = None
        """Ends when we can attack again, after something else that we did, such as drinking a potion."""
        self._last_notice = ""
        self._silent_endings = 0
        self._is_chasing = False
        self._due = 0.0

    def run(self) -> Steps[None]:
        task, handlers, stop = self._task, handlers_of(self), None
        self._attack()
        while not self._is_over():
            if not (yield from task.wait(lambda: task.log or task.stop is not stop or self._can_resume(), self._due)):
                if not self.fight.killed:  # If it was, it has left no corpse.
                    self._stop(Outcome.TIMED_OUT, NO_ANSWER)
                break
            if task.log:
                _, message = task.log.pop(0)
                for handler in handlers.get(type(message), ()):
                    handler(self, message)
            elif task.stop is stop:
                self._attack()
            elif (stop := task.stop) is Stop.DIED or (stop is Stop.REPLACED and self._is_taken_over()):
                self._verdict = stop.value
                break
            elif stop:
                self._is_chasing &= stop is not Stop.MOVED
                self._stop(*stop.value)
        if self._verdict and self._verdict[0] is not Outcome.ANSWERED and not self.fight.killed:
            raise RequestError(*self._verdict, quiet=self._verdict[0] is Outcome.REFUSED)

    def _can_resume(self) -> bool:
        return self._pause is not None and self._pause.outcome is not None and not self.fight.killed

    def _is_over(self) -> bool:
        """A fight ends only when the server has ended the series, so that its AttackDone is not the next one's."""
        if self._series or self._verdict or not self.fight.killed:
            return self._series is None and (self._pause is None or self._verdict is not None)
        has_corpse = self._target.kind is Kind.PLAYER and self.fight.corpse is not None
        return has_corpse or self._target.guid not in self._world.entities

    def _is_taken_over(self) -> bool:
        """Whether the next attack has our target. The server then just takes its height and power for the next blow."""
        waiting = (task.request for task in self._world.tasks if task is not self._task)
        is_same_target = any(isinstance(each, Attack) and each.target == self._target.guid for each in waiting)
        return is_same_target and self._series is not None and not (self._series.is_cancelled or self.fight.killed)

    def _attack(self) -> None:
        self._pause, self._due = None, self._world.now + BLOW_TIMEOUT
        if self._world.is_busy:
            self._pause = ServerAction(None)
            self._world.queue_action(self._pause)
            return
        self._series = _Series()
        target, height, power = self._target.guid, self._request.height, self._request.power
        self._task.action = None
        self._is_chasing = self._world.order is not None and self._world.order.target == target
        if self._mode is CombatMode.MISSILE:
            self._world.send(combat.TargetedMissileAttack(target=target, height=height, accuracy=power))
        else:
            self._world.send(combat.TargetedMeleeAttack(target=target, height=height, power=power))

    def _stop(self, outcome: Outcome, reason: str) -> None:
        self._verdict = self._verdict or (outcome, reason)
        if self._series and not (self._series.is_cancelled or self.fight.killed):
            self._series.is_cancelled = True
            self._world.send(combat.CancelAttack())
            if self._is_chasing:
                self._world.emit(Halt(cancel_request=True))

    @handles
    def _on_blow(self, blow: combat.AttackerNotification | combat.EvasionAttackerNotification) -> None:
        """Counts blows on the target. A cleaving weapon also hits bystanders, and only the name tells them apart."""
        if blow.name == self._target.name:
            if isinstance(blow, combat.AttackerNotification):
                self.fight = self.fight._replace(hits=(*self.fight.hits, blow.damage))
            else:
                self.fight = self.fight._replace(evaded=self.fight.evaded + 1)
            self._note_progress()

    def _note_progress(self) -> None:
        if self._series and not self.fight.killed:
            self._series.has_progressed, self._series.refusal, self._due = True, "", self._world.now + BLOW_TIMEOUT
            if not self._request.repeat:
                self._stop(Outcome.ANSWERED, "")

    @handles
    def _on_notice(self, notice: Notice) -> None:
        """Only a notice that is about attacking refuses the series. Another may explain one that fails anyway."""
        text = refusal_text(notice)
        if isinstance(notice, TransientText):
            is_refusal = self._target.name in text or self._verdict == _STANCE_CHANGED or "ammunition" in text
        elif notice.error in _CHASE_CUT_SHORT:
            self._silent_endings = 0
            return
        else:
            is_refusal = notice.error in errors.ATTACK_FAILURES
        self._last_notice = text or self._last_notice
        if is_refusal and self._series:
            self._series.refusal = text

    @handles
    def _on_attack_done(self, done: combat.AttackDone) -> None:
        series = self._series
        if series is None:
            return
        if not done.error:
            if series.refusal and not (self.fight.hits or self.fight.evaded):
                self._stop(Outcome.REFUSED, series.refusal)  # ACE would swing forever at a player who is no killer.
            else:
                self._note_progress()
            return
        self._series = None
        self._silent_endings = 0 if series.has_progressed else self._silent_endings + 1
        if self.fight.killed or (self._verdict and not (self._verdict == _STANCE_CHANGED and series.refusal)):
            return
        if series.refusal or self._silent_endings >= _MAX_SILENT_ENDINGS:
            self._verdict = Outcome.REFUSED, series.refusal or self._last_notice or "The server gave no reason."
        elif series.has_progressed and not self._request.repeat:
            self._verdict = Outcome.ANSWERED, ""
        else:
            self._attack()

    @handles
    def _on_kill(self, kill: combat.KillerNotification) -> None:
        if self._target.name in kill.text:
            self.fight = self.fight._replace(final_blow=True)

    @handles
    def _on_motion(self, update: UpdateMotion) -> None:
        motion = update.movement.forward if isinstance(update.movement, Interpreted) else None
        if update.guid == self._target.guid and motion == Command.DEAD.short:
            self._note_death()
        elif self._series and update.guid == self._world.player and not update.autonomous and motion:
            self._series.has_progressed |= motion != Command.READY.short  # An arrow may go wide unreported.

    @handles
    def _on_health(self, update: combat.UpdateHealth) -> None:
        if update.guid == self._target.guid and update.fraction == 0:
            self._note_death()

    def _note_death(self) -> None:
        if not self.fight.killed:
            self.fight, self._due = self.fight._replace(killed=True), self._world.now + EFFECT_TIMEOUT

    @handles
    def _on_spawned(self, spawned: EntitySpawned) -> None:
        """Looks for the corpse. Nothing names its owner, but it appears just before its owner is deleted."""
        corpse = self._world.entities[spawned.guid]
        if self.fight.killed and corpse.flags & DescriptionFlag.CORPSE and corpse.name.endswith(self._target.name):
            self.fight = self.fight._replace(corpse=corpse.guid)

    @handles
    def _on_removed(self, removed: EntityRemoved) -> None:
        if removed.guid == self._target.guid and not self.fight.killed:
            self._stop(Outcome.GONE, "It went away.")

    @handles
    def _on_stance(self, change: ChangeStance | ToggleStance | StanceChanged) -> None:
        is_another = isinstance(change, ToggleStance) or change.mode not in (self._mode, None)
        if is_another and (self._series or self._pause):
            self._stop(*_STANCE_CHANGED)

    @handles
    def _on_order_started(self, started: OrderStarted) -> None:
        self._is_chasing = started.name == "walk" and started.target == self._target.guid
        if started.name != "walk" or self._series is None:
            return
        if not self._is_chasing:
            self._stop(Outcome.CANCELLED, "Another action took its place.")
        elif self._series.is_cancelled:  # The order crossed our cancellation.
            self._world.emit(Halt(cancel_request=True))

    @handles
    def _on_order_ended(self, ended: OrderEnded) -> None:
        was_chasing, self._is_chasing = self._is_chasing, False
        if was_chasing and ended.ending in _UNREACHABLE:
            self._stop(*WALK_FAILURES[ended.ending])


_RECEIVES: tuple[type[BaseModel], ...] = tuple(handlers_of(_Fighter.__new__(_Fighter)))
_STOPS = (Stop.ESCAPE, Stop.MOVED, Stop.TELEPORTED, Stop.DIED)


@request_steps(Policy(ATTACKS, Order.REPLACE, _STOPS, stopped_by=(StopAttacking,), receives=_RECEIVES))
def _attack(request: Attack, task: RequestTask) -> Steps[Fight]:
    world = task.world
    if request.target is None:
        raise not_sent("Select something to attack.")
    target, mode = _living_target(task, request.target), suitable_stance(world.inventory)
    if target.kind not in (Kind.MONSTER, Kind.PLAYER) or target.guid == world.player:
        raise not_sent(f"{target.name} cannot be attacked.")
    if mode is CombatMode.MAGIC:
        raise not_sent("Put away your wand first, or cast a spell.")
    fighter, task.target = _Fighter(request, task, target, mode), target.guid
    world.emit(AttackStarted(request=request))
    try:
        yield from task.until_ready()
        yield from task.require(ChangeStance(mode=mode))
        if request.ticket:  # A player at the window steers round walls, as in the original client.
            until = Until.CAN_SHOOT if mode is CombatMode.MISSILE else Until.CAN_CHARGE
            yield from task.require(WalkTo(target=target.guid, within=_STRIKING_DISTANCE, until=until))
        _living_target(task, target.guid)
        task.log.clear()
        yield from fighter.run()
    finally:
        world.emit(AttackEnded(request=request, fight=fighter.fight))
    return fighter.fight


def _living_target(task: RequestTask, guid: int) -> Entity:
    target = task.entity(guid)
    if target.is_dead:
        raise RequestError(Outcome.GONE, "It is dead already.")
    return target
