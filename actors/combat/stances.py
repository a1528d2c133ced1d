"""Stances: which one we are in, and changing it."""

from collections.abc import Iterator

from pydantic import BaseModel

from actors.messages.combat import ChangeStance, StanceChanged, ToggleStance
from actors.messages.items import Inventory
from actors.messages.requests import Outcome
from actors.messages.session import Send
from actors.messages.world import PlayerKnown
from actors.requests.sequential import SequentialRequests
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


class Stances(SequentialRequests[ChangeStance]):
    latest_only = (Inventory,)

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._mode = CombatMode.PEACE
        self._requested = CombatMode.PEACE
        self._inventory = Inventory()

    def current_state(self) -> Iterator[BaseModel]:
        yield StanceChanged(mode=self._mode)

    def begin(self, request: ChangeStance) -> None:
        self._requested = request.mode or suitable_stance(self._inventory)
        if reason := why_refused(self._requested, self._inventory):
            self.finish(Outcome.NOT_SENT, reason)
        elif self._requested is self._mode:  # ACE would not answer.
            self.finish(Outcome.ANSWERED)
        else:
            self.emit(Send(message=ChangeCombatMode(mode=self._requested)))

    @handles
    def _on_inventory(self, inventory: Inventory) -> None:
        self._inventory = inventory

    @handles
    def _queue(self, request: ChangeStance) -> None:
        self.waiting.append(request)

    @handles
    def _toggle(self, _: ToggleStance) -> None:
        heading_for = self.waiting[-1].mode if self.waiting else self._requested if self.current else self._mode
        self.emit(ChangeStance(mode=None if heading_for is CombatMode.PEACE else CombatMode.PEACE))

    @handles
    def _on_int_property(self, update: PrivateUpdatePropertyInt) -> None:
        """Tracks the combat mode. A change of weapon passes through other stances, so only peace is a refusal."""
        if update.key != _COMBAT_MODE or update.value not in _MODES:
            return
        self._set(_MODES[update.value])
        if self._mode is self._requested:
            self.finish(Outcome.ANSWERED)
        elif self._mode is CombatMode.PEACE:
            self.finish(Outcome.REFUSED, "The server left you at peace.")

    @handles
    def _leave(self, known: PlayerKnown) -> None:
        if known.guid is None:
            self._set(CombatMode.PEACE)

    def _set(self, mode: CombatMode) -> None:
        if mode is not self._mode:
            self._mode = mode
            self.emit(StanceChanged(mode=mode))
