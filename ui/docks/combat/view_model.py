"""The character's state as the combat docks show it."""

import time

from PySide6.QtGui import QIcon

from actors.messages.character import Sheet, SheetChanged
from actors.messages.combat import AttackEnded, AttackStarted, HealthMeasured, StanceChanged
from actors.messages.entity import Entity
from actors.messages.game_data import GameDataKnown
from actors.messages.replay import ReplayProgress
from actors.messages.session import WorldReset
from protocol.enums import CombatMode, ItemType
from protocol.messages.objects import GameDescription
from resources.tables import Spell, spell_of
from ui.bus import UiBus
from ui.docks.items.icons import Icons
from ui.world_view import WorldView


class CharacterViewModel:
    """Holds the character's latest state. Create it before its readers, so that it gets each message first."""

    def __init__(self, bus: UiBus, world: WorldView) -> None:
        self.world = world
        self._icons = Icons(bus)
        self._spells: dict[int, Spell] = {}
        self._reset()
        bus.on(WorldReset, lambda _: self._reset())
        bus.on(GameDataKnown, lambda _: self._spells.clear())
        for kind in (SheetChanged, StanceChanged, HealthMeasured, AttackStarted, AttackEnded):
            bus.on(kind, self._on_message)
        bus.on(ReplayProgress, self._on_replay_progress)

    def _reset(self) -> None:
        self.sheet = Sheet()
        self.stance = CombatMode.PEACE
        self.attacked: int | None = None
        self._target_health: HealthMeasured | None = None
        self._replay_time: float | None = None
        self._clock_offset = 0.0
        self._spells.clear()

    @property
    def leader(self) -> int | None:
        fellowship = self.world.fellowship
        return fellowship.leader.guid if fellowship and fellowship.leader else None

    def _on_message(self, message: object) -> None:
        match message:
            case SheetChanged():
                self.sheet, self._clock_offset = message.sheet, message.time - time.monotonic()
            case StanceChanged():
                self.stance = message.mode
            case HealthMeasured():
                self._target_health = message
            case AttackStarted():
                self.attacked = message.request.target
            case AttackEnded():
                self.attacked = None

    def _on_replay_progress(self, progress: ReplayProgress) -> None:
        self._replay_time = progress.time

    @property
    def now(self) -> float:
        """The current time, on the clock that enchantments' expiry times use."""
        return time.monotonic() + self._clock_offset if self._replay_time is None else self._replay_time

    @property
    def target(self) -> tuple[Entity, float] | None:
        """The creature whose health the server is reporting, and that health."""
        measured = self._target_health
        if measured is None or measured.guid not in self.world.entities:
            return None
        is_current = measured.guid in (self.world.selection, self.attacked) or self._replay_time is not None
        return (self.world.entities[measured.guid], measured.fraction) if is_current else None

    def spell(self, spell: int) -> Spell:
        if spell not in self._spells:
            self._spells[spell] = spell_of(self.world.library, spell)
        return self._spells[spell]

    def icon(self, spell: Spell) -> QIcon:
        return QIcon(self._icons.of(GameDescription(name="", class_id=0, item_type=ItemType.CASTER, icon=spell.icon)))
