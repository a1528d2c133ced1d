"""The character's state as the combat docks show it."""

import time

from PySide6.QtGui import QIcon

from actors.messages.character import Sheet, SheetChanged
from actors.messages.combat import AttackEnded, AttackStarted, HealthMeasured, LeaderChanged, StanceChanged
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
        self._forget()
        bus.on(WorldReset, lambda _: self._forget())
        bus.on(GameDataKnown, lambda _: self._spells.clear())
        for kind in (SheetChanged, StanceChanged, HealthMeasured, AttackStarted, AttackEnded, LeaderChanged):
            bus.on(kind, self._note)
        bus.on(ReplayProgress, self._follow_replay)

    def _forget(self) -> None:
        self.sheet = Sheet()
        self.stance = CombatMode.PEACE
        self.attacked: int | None = None
        self.leader: int | None = None
        self._measured: HealthMeasured | None = None
        self._replayed_to: float | None = None
        self._clock_offset = 0.0
        self._spells.clear()

    def _note(self, news: object) -> None:
        match news:
            case SheetChanged():
                self.sheet, self._clock_offset = news.sheet, news.time - time.monotonic()
            case StanceChanged():
                self.stance = news.mode
            case HealthMeasured():
                self._measured = news
            case AttackStarted():
                self.attacked = news.request.target
            case AttackEnded():
                self.attacked = None
            case LeaderChanged():
                self.leader = news.guid

    def _follow_replay(self, progress: ReplayProgress) -> None:
        self._replayed_to = progress.time

    @property
    def now(self) -> float:
        """The current time, on the clock that enchantments' expiry times use."""
        return time.monotonic() + self._clock_offset if self._replayed_to is None else self._replayed_to

    @property
    def target(self) -> tuple[Entity, float] | None:
        """The creature whose health the server is reporting, and that health."""
        measured = self._measured
        if measured is None or measured.guid not in self.world.entities:
            return None
        is_meant = measured.guid in (self.world.selection, self.attacked) or self._replayed_to is not None
        return (self.world.entities[measured.guid], measured.fraction) if is_meant else None

    def spell(self, spell: int) -> Spell:
        if spell not in self._spells:
            self._spells[spell] = spell_of(self.world.library, spell)
        return self._spells[spell]

    def icon(self, spell: Spell) -> QIcon:
        return QIcon(self._icons.of(GameDescription(name="", class_id=0, item_type=ItemType.CASTER, icon=spell.icon)))
