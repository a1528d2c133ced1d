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

    def __init__(self, parent: QObject, bus: UiBus, standing: CharacterViewModel) -> None:
        super().__init__(parent)
        self._bus, self._standing = bus, standing
        self._bar = self._place = 0

    @property
    def number(self) -> int | None:
        """The active bar's index, from 0, or None for the spellbook."""
        filled = self._filled()
        return self._bar if self._bar in filled else next(iter(filled), None)

    @property
    def spells(self) -> tuple[int, ...]:
        sheet = self._standing.sheet
        return sheet.spells if self.number is None else sheet.spell_bars[self.number]

    @property
    def chosen(self) -> int | None:
        return self.spells[self._place % len(self.spells)] if self.spells else None

    @property
    def page(self) -> tuple[int, ...]:
        """The group of up to nine spells that holds the selected one."""
        first = self._place % (len(self.spells) or 1) // SLOTS * SLOTS
        return self.spells[first : first + SLOTS]

    def step_spell(self, step: int) -> None:
        self._place = (self._place + step) % (len(self.spells) or 1)
        self.changed.emit()

    def step_bar(self, step: int) -> None:
        filled = self._filled()
        if self.number is not None:
            self._bar, self._place = filled[(filled.index(self.number) + step) % len(filled)], 0
            self.changed.emit()

    def cast_slot(self, slot: int) -> None:
        if slot < len(self.page):
            self._place = self.spells.index(self.page[slot])
            self.changed.emit()
            self.cast(self.chosen)

    def cast(self, spell: int | None) -> None:
        """Casts the spell, at the selected entity if the spell takes a target."""
        world = self._standing.world
        if spell is None:
            self._bus.deliver(Toast(text="You know no spells"))
            return
        known = self._standing.spell(spell)
        if known.aim is Aim.OTHER and world.selection is None:
            self._bus.deliver(Toast(text=f"Select a target for {known.name}"))
        else:
            self._bus.send(Cast(spell=spell, target=known.target(world.player or 0, world.selection)))

    def _filled(self) -> list[int]:
        return [number for number in range(SPELL_BARS) if self._standing.sheet.spell_bars[number]]
