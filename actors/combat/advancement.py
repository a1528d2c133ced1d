"""Spending experience and skill credits. ACE silently ignores most invalid requests, so they fail here."""

from collections.abc import Callable

from actors.messages.character import Raise, Sheet, Stat, Train
from actors.requests.policy import Policy, Steps, request_steps
from actors.requests.task import NO_ANSWER, RequestTask, not_sent
from protocol.enums import AttributeId, VitalId
from protocol.messages.character import RaiseAttribute, RaiseSkill, RaiseVital, TrainSkill

_POLICY = Policy("advancement")


@request_steps(_POLICY)
def _raise(request: Raise, task: RequestTask) -> Steps[None]:
    stat, unassigned = _stat(task.world.sheet, request.name), task.world.sheet.unassigned_experience
    amount = request.experience or stat.cost(request.ranks)
    if not stat.can_be_raised:
        raise not_sent(f"{stat.name} is {'at its limit' if stat.credits is None else 'not trained'}.")
    if amount is None and not stat.curve:
        raise not_sent("Without the game's data the cost of a rank is not known: give an amount of experience.")
    if not amount or (stat.curve and stat.experience + amount > stat.curve[-1]):
        raise not_sent(f"That would take {stat.name} past its limit.")
    if amount > unassigned:
        raise not_sent(f"That takes {amount:,} experience, and you have {unassigned:,}.")
    if isinstance(stat.key, AttributeId):
        task.send(RaiseAttribute(attribute=stat.key, experience=amount))
    elif isinstance(stat.key, VitalId):
        task.send(RaiseVital(vital=stat.key, experience=amount))
    else:
        task.send(RaiseSkill(skill=stat.key, experience=amount))
    yield from _expect(task, lambda: _stat(task.world.sheet, stat.name).experience >= stat.experience + amount)


@request_steps(_POLICY)
def _train(request: Train, task: RequestTask) -> Steps[None]:
    stat, available = _stat(task.world.sheet, request.name), task.world.sheet.skill_credits
    if stat.credits is None:
        raise not_sent(f"{stat.name} is {'not a skill' if stat.training is None else 'trained already'}.")
    if stat.credits > available:
        raise not_sent(f"That takes {stat.credits} skill credits, and you have {available}.")

    def is_trained() -> bool:
        sheet = task.world.sheet
        return _stat(sheet, stat.name).credits is None and (not stat.credits or sheet.skill_credits != available)

    task.send(TrainSkill(skill=stat.key, credits=stat.credits))
    yield from _expect(task, is_trained)


def _expect(task: RequestTask, change: Callable[[], bool]) -> Steps[None]:
    """Waits for the change, and for the line of chat that follows it."""
    task.is_answered_in_text = True
    yield from task.expect(change, NO_ANSWER)
    yield from task.ping()


def _stat(sheet: Sheet, name: str) -> Stat:
    try:
        return sheet.stat(name)
    except LookupError as error:
        raise not_sent(str(error)) from None
