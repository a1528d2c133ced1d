"""Advancement: spends experience and skill credits. ACE silently ignores most invalid requests, so they fail here."""

from actors.messages.character import Raise, Sheet, SheetChanged, Stat, Train
from actors.messages.requests import Outcome
from actors.messages.session import Send
from actors.requests.sequential import SequentialRequests
from actors.runtime.actor import handles
from actors.runtime.bus import Bus
from protocol.codec import GameAction
from protocol.enums import AttributeId, VitalId
from protocol.messages.character import RaiseAttribute, RaiseSkill, RaiseVital, TrainSkill


class Advancement(SequentialRequests[Raise | Train]):
    requires_alive = False

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._sheet = self._before = Sheet()
        self._amount = 0

    def begin(self, request: Raise | Train) -> None:
        try:
            stat = self._sheet.stat(request.name)
            action = self._raise_action(stat, request) if isinstance(request, Raise) else self._train_action(stat)
        except (LookupError, ValueError) as error:
            self.finish(Outcome.NOT_SENT, str(error))
        else:
            self._before = self._sheet
            self.emit(Send(message=action))

    @handles
    def _queue(self, request: Raise | Train) -> None:
        self.waiting.append(request)

    @handles
    def _on_sheet_changed(self, changed: SheetChanged) -> None:
        self._sheet = sheet = changed.sheet
        if self.current is None or not sheet.attributes:
            return
        was, now = self._before.stat(self.current.name), sheet.stat(self.current.name)
        if isinstance(self.current, Raise):
            is_done = now.experience >= was.experience + self._amount
        else:
            is_done = now.credits is None and (not was.credits or sheet.skill_credits != self._before.skill_credits)
        if is_done:
            self.finish(Outcome.ANSWERED)

    def _raise_action(self, stat: Stat, request: Raise) -> GameAction:
        amount, unassigned = request.experience or stat.cost(request.ranks), self._sheet.unassigned_experience
        if not stat.can_be_raised:
            raise ValueError(f"{stat.name} is {'at its limit' if stat.credits is None else 'not trained'}.")
        if amount is None and not stat.curve:
            raise ValueError("Without the game's data the cost of a rank is not known: give an amount of experience.")
        if not amount or (stat.curve and stat.experience + amount > stat.curve[-1]):
            raise ValueError(f"That would take {stat.name} past its limit.")
        if amount > unassigned:
            raise ValueError(f"That takes {amount:,} experience, and you have {unassigned:,}.")
        self._amount = amount
        if isinstance(stat.key, AttributeId):
            return RaiseAttribute(attribute=stat.key, experience=amount)
        if isinstance(stat.key, VitalId):
            return RaiseVital(vital=stat.key, experience=amount)
        return RaiseSkill(skill=stat.key, experience=amount)

    def _train_action(self, stat: Stat) -> GameAction:
        if stat.credits is None:
            raise ValueError(f"{stat.name} is {'not a skill' if stat.training is None else 'trained already'}.")
        if stat.credits > self._sheet.skill_credits:
            raise ValueError(f"That takes {stat.credits} skill credits, and you have {self._sheet.skill_credits}.")
        return TrainSkill(skill=stat.key, credits=stat.credits)
