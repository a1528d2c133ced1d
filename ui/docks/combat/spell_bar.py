"""The active spell bar, which decides which spell each number key casts."""

from PySide6.QtCore import QObject, Signal

from actors.messages.character import SPELL_BARS
from actors.messages.combat import Cast
from actors.messages.interaction import Toast
from resources.tables import Aim
from ui.bus import UiBus
from ui.docks.combat.view_model import CharacterViewModel

SLOTS = 9


class SpellBar(QObject):
    """One of the character's non-empty spell bars, or the whole spellbook if they are all empty."""

    changed = Signal()

    def __init__(self, parent: QObject, bus: UiBus, view_model: CharacterViewModel) -> None:
        super().__init__(parent)
        self._bus, self._view_model = bus, view_model
        self._bar = self._index = 0

    @property
    def number(self) -> int | None:
        """The active bar's index, from 0, or None for the spellbook."""
        filled = self._filled()
        return self._bar if self._bar in filled else next(iter(filled), None)

    @property
    def spells(self) -> tuple[int, ...]:
        sheet = self._view_model.sheet
        return sheet.spells if self.number is None else sheet.spell_bars[self.number]

    @property
    def selected(self) -> int | None:
        return self.spells[self._index % len(self.spells)] if self.spells else None

    @property
    def page(self) -> tuple[int, ...]:
        """The group of up to nine spells that holds the selected one."""
        first = self._index % (len(self.spells) or 1) // SLOTS * SLOTS
        return self.spells[first : first + SLOTS]

    def step_spell(self, step: int) -> None:
        self._index = (self._index + step) % (len(self.spells) or 1)
        self.changed.emit()

    def step_bar(self, step: int) -> None:
        filled = self._filled()
        if self.number is not None:
            self._bar, self._index = filled[(filled.index(self.number) + step) % len(filled)], 0
            self.changed.emit()

    def cast_slot(self, slot: int) -> None:
        if slot < len(self.page):
            self._index = self.spells.index(self.page[slot])
            self.changed.emit()
            self.cast(self.selected)

    def cast(self, spell: int | None) -> None:
        """Casts the spell, at the selected entity if the spell takes a target."""
        world = self._view_model.world
        if spell is None:
            self._bus.deliver(Toast(text="You know no spells"))
            return
        known = self._view_model.spell(spell)
        if known.aim is Aim.OTHER and world.selection is None:
            self._bus.deliver(Toast(text=f"Select a target for {known.name}"))
        elif reason := known.why_not_at(world.player or 0, world.selection):
            self._bus.deliver(Toast(text=reason))
        else:
            self._bus.send(Cast(spell=spell, target=known.target(world.player or 0, world.selection)))

    def _filled(self) -> list[int]:
        return [number for number in range(SPELL_BARS) if self._view_model.sheet.spell_bars[number]]
