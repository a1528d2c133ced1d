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
    """One of the character's spell bars, or the whole spellbook while they are all empty."""

    changed = Signal()

    def __init__(self, parent: QObject, bus: UiBus, view_model: CharacterViewModel) -> None:
        super().__init__(parent)
        self._bus, self._view_model = bus, view_model
        self._chosen: int | None = None
        self._index = 0

    @property
    def number(self) -> int:
        """The active bar's index, from 0. Until the player chooses one, it is the first that has spells."""
        return next(iter(self._filled()), 0) if self._chosen is None else self._chosen

    @property
    def shows_spellbook(self) -> bool:
        return not self._filled()

    @property
    def spells(self) -> tuple[int, ...]:
        sheet = self._view_model.sheet
        return sheet.spells if self.shows_spellbook else sheet.spell_bars[self.number]

    @property
    def selected(self) -> int | None:
        return self.spells[self._index % len(self.spells)] if self.spells else None

    @property
    def first(self) -> int:
        """The index of the first spell of the page."""
        return self._index % (len(self.spells) or 1) // SLOTS * SLOTS

    @property
    def page(self) -> tuple[int, ...]:
        """The group of up to nine spells that holds the selected one."""
        return self.spells[self.first : self.first + SLOTS]

    def turn_page(self) -> None:
        self._index = self.first + SLOTS if self.first + SLOTS < len(self.spells) else 0
        self.changed.emit()

    def step_spell(self, step: int) -> None:
        self._index = (self._index + step) % (len(self.spells) or 1)
        self.changed.emit()

    def choose_bar(self, number: int) -> None:
        self._chosen, self._index = number, 0
        self.changed.emit()

    def step_bar(self, step: int) -> None:
        """Goes to the next or previous bar that has spells."""
        if filled := self._filled():
            self.choose_bar(min(filled, key=lambda number: ((number - self.number) * step - 1) % SPELL_BARS))

    def cast_slot(self, slot: int) -> None:
        if slot < len(self.page):
            self._index = self.spells.index(self.page[slot])
            self.changed.emit()
            self.cast(self.selected)

    def cast(self, spell: int | None) -> None:
        """Casts the spell, at the selection or the combat target if it takes one."""
        world = self._view_model.world
        if spell is None:
            self._bus.deliver(Toast(text="You know no spells" if self.shows_spellbook else "This spell bar is empty"))
            return
        known = self._view_model.spell(spell)
        suits_items = known.school in ("Item", "")  # Without game data, any spell might.
        aimed_at = (world.selection or world.target) if suits_items else (world.target or world.selection)
        if known.aim is Aim.OTHER and aimed_at is None:
            self._bus.deliver(Toast(text=f"Select a target for {known.name}"))
        elif reason := known.why_not_at(world.player or 0, aimed_at):
            self._bus.deliver(Toast(text=reason))
        else:
            self._bus.send(Cast(spell=spell, target=known.target(world.player or 0, aimed_at)))

    def _filled(self) -> list[int]:
        return [number for number in range(SPELL_BARS) if self._view_model.sheet.spell_bars[number]]
