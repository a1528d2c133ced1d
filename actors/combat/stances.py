"""Stances: which one we are in, and changing it."""

from collections.abc import Iterator

from pydantic import BaseModel

from actors.messages.combat import ChangeStance, StanceChanged, ToggleStance
from actors.messages.items import Inventory
from actors.messages.requests import Outcome
from actors.messages.world import PlayerKnown
from actors.requests.policy import Policy, Steps, Stop, request_steps
from actors.requests.sources import StateSource
from actors.requests.task import NO_ANSWER, RequestError, RequestTask, not_sent
from actors.runtime.actor import handles
from actors.runtime.bus import Bus
from protocol.enums import CombatMode, EquipSlot
from protocol.messages.combat import ChangeCombatMode
from protocol.messages.properties import PrivateUpdatePropertyInt

_COMBAT_MODE = 40
_MODES = {mode.value: mode for mode in CombatMode}
_REQUIREMENTS = {
    CombatMode.MELEE: "Put away your wand or missile weapon first.",
    CombatMode.MISSILE: "Wield a missile weapon first.",
    CombatMode.MAGIC: "Wield a wand, staff or orb first.",
}


def suitable_stance(inventory: Inventory) -> CombatMode:
    filled = {item.wielded_location for item in inventory.equipment}
    if EquipSlot.HELD in filled:
        return CombatMode.MAGIC
    return CombatMode.MISSILE if EquipSlot.MISSILE_WEAPON in filled else CombatMode.MELEE


def why_refused(mode: CombatMode, inventory: Inventory) -> str:
    """Returns why the server would refuse this stance, or "" if it would not."""
    if mode is not CombatMode.PEACE and mode is not suitable_stance(inventory):
        return _REQUIREMENTS[mode]
    held = {item.wielded_location: item for item in inventory.equipment}
    if (
        mode is CombatMode.MISSILE
        and held[EquipSlot.MISSILE_WEAPON].game.ammo_type
        and EquipSlot.AMMUNITION not in held
    ):
        return "Equip ammunition first."
    return ""


@request_steps(Policy("stance", stops_on=(Stop.DIED,), receives=(PrivateUpdatePropertyInt,)))
def _change_stance(request: ChangeStance | ToggleStance, task: RequestTask) -> Steps[None]:
    world = task.world
    while request.ticket and world.is_approaching and not task.stop:  # The motion would end that walk.
        yield None
    if isinstance(request, ChangeStance):
        mode = request.mode or suitable_stance(world.inventory)
    else:
        mode = suitable_stance(world.inventory) if world.stance is CombatMode.PEACE else CombatMode.PEACE
    if reason := why_refused(mode, world.inventory):
        raise not_sent(reason)
    if mode is world.stance:  # ACE would not answer.
        return

    def is_refused() -> bool:
        """A change of weapon passes through other stances, so only peace is a refusal."""
        updates = task.received(PrivateUpdatePropertyInt)
        return any((each.key, each.value) == (_COMBAT_MODE, CombatMode.PEACE) for each in updates)

    task.send(ChangeCombatMode(mode=mode))
    if not (
        yield from task.look_for(lambda: world.stance is mode, lambda: mode is not CombatMode.PEACE and is_refused())
    ):
        if is_refused():
            raise RequestError(Outcome.REFUSED, "The server left you at peace.", quiet=True)
        raise RequestError(Outcome.TIMED_OUT, NO_ANSWER)


class Stances(StateSource):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._mode = CombatMode.PEACE

    def current_state(self) -> Iterator[BaseModel]:
        yield StanceChanged(mode=self._mode)

    @handles
    def _on_int_property(self, update: PrivateUpdatePropertyInt) -> None:
        if update.key == _COMBAT_MODE and update.value in _MODES:
            self._set(_MODES[update.value])

    @handles
    def _leave(self, known: PlayerKnown) -> None:
        if known.guid is None:
            self._set(CombatMode.PEACE)

    def _set(self, mode: CombatMode) -> None:
        if mode is not self._mode:
            self._mode = mode
            self.emit(StanceChanged(mode=mode))
