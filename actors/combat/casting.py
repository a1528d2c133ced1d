"""Casting a spell. ACE often ends a cast with a clean UseDone even when it did nothing, so we look for the gestures."""

from actors.messages.combat import Cast, ChangeStance
from actors.messages.requests import Outcome
from actors.requests.policy import ACTIONS, Order, Policy, Steps, Stop, request_steps
from actors.requests.task import RequestError, RequestTask, not_sent
from protocol import errors
from protocol.enums import ChatType, CombatMode, Command
from protocol.messages.chat import SystemChat
from protocol.messages.magic import CastTargetedSpell, CastUntargetedSpell
from protocol.messages.movement import Interpreted, UpdateMotion
from protocol.messages.objects import Script

_FIZZLE_EFFECT = 0x51


@request_steps(Policy(ACTIONS, Order.REPLACE_KEYSTROKES, (Stop.DIED, Stop.TELEPORTED), receives=(UpdateMotion, Script)))
def _cast(request: Cast, task: RequestTask) -> Steps[tuple[str, ...]]:
    """Returns the lines about magic that came meanwhile."""
    spell, target = request.spell, request.target
    if spell not in task.world.sheet.spells:  # ACE might never answer.
        raise not_sent("That spell is not in your spellbook.")
    yield from task.require(ChangeStance(mode=CombatMode.MAGIC))
    action = yield from task.send_action(
        CastUntargetedSpell(spell=spell) if target is None else CastTargetedSpell(target=target, spell=spell)
    )
    has_gestured = any(map(_is_casting_gesture, task.received(UpdateMotion)))
    if action.outcome is Outcome.ANSWERED and not has_gestured:  # A notice about it may come just after.
        yield from task.catch_up()
        has_gestured = any(map(_is_casting_gesture, task.received(UpdateMotion)))
    failures = task.errors_among(errors.SPELL_FAILURES)
    codes = {action.error, *failures}
    # A player killer who moves too far gets no other sign than the effect.
    if errors.FIZZLED in codes or any(effect.script == _FIZZLE_EFFECT for effect in task.received(Script)):
        raise RequestError(Outcome.FIZZLED, errors.describe_error(errors.FIZZLED), quiet=True)
    if errors.NO_TARGET in codes:
        raise RequestError(Outcome.GONE, "The target is not there.")
    if action.outcome is not Outcome.ANSWERED:
        raise (yield from task.failure(action))
    if task.stop is Stop.DIED and not _was_released(task):
        task.check_stop()
    if failures or not has_gestured:
        reasons = (*failures.values(), *task.refusals(), "The server gave no reason.")
        raise RequestError(Outcome.REFUSED, reasons[0], quiet=len(reasons) > 1)
    return tuple(line.text for line in task.received(SystemChat) if line.chat_type == ChatType.MAGIC)


def _was_released(task: RequestTask) -> bool:
    """Whether we went back to the ready pose after the last gesture. A caster who dies first casts nothing."""
    updates = (each.movement for each in task.received(UpdateMotion) if not each.autonomous)
    poses = [each.forward for each in updates if isinstance(each, Interpreted) and each.stance == Command.MAGIC.short]
    return poses[-1:] == [Command.READY.short]


def _is_casting_gesture(update: UpdateMotion) -> bool:
    motion = update.movement
    if update.autonomous or not isinstance(motion, Interpreted) or motion.stance != Command.MAGIC.short:
        return False
    return bool(motion.commands) or motion.forward not in (None, Command.READY.short)
