"""The Spells dock: the spellbook."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QTreeWidgetItem

from actors.messages.character import SPELL_BARS, PinSpell, SheetChanged
from actors.messages.game_data import GameDataKnown
from actors.messages.session import WorldReset
from resources.tables import Spell
from ui.bus import UiBus
from ui.docks.combat.keyed_list import KeyedList, Row
from ui.docks.combat.spell_bar import SpellBar
from ui.docks.combat.view_model import CharacterViewModel
from ui.docks.live import LiveDock
from ui.hud.dragging import Dragged
from ui.theme import Tone, plain_label
from ui.widgets import hbox, panel, vbox

_INTERVAL_MS = 250


def _matches(spell: Spell, words: list[str]) -> bool:
    text = f"{spell.name} {spell.school} {spell.id}".casefold()
    return all(word in text for word in words)


class _Book(KeyedList):
    """A list whose spells can be dragged to the spell bar."""

    def mimeData(self, items: Sequence[QTreeWidgetItem]) -> QMimeData:
        return Dragged.SPELL.holding(self.selected)

    def startDrag(self, supported: Qt.DropAction) -> None:
        super().startDrag(Qt.DropAction.CopyAction)  # After a move, Qt would remove the row.


class SpellsDock(LiveDock):
    def __init__(self, bus: UiBus, view_model: CharacterViewModel, bar: SpellBar) -> None:
        super().__init__("Spells", _INTERVAL_MS)
        self._bus, self._view_model, self.bar = bus, view_model, bar
        self._listed: object = None
        self.search = QLineEdit(placeholderText="Search by name or school", clearButtonEnabled=True)
        self.book = _Book("Spell", "School", "Mana", icon_of=lambda spell: view_model.icon(view_model.spell(spell)))
        self.book.setDragEnabled(True)
        self.book.setIconSize(QSize(20, 20))
        self.description = plain_label(tone=Tone.MUTED, wrap=True)
        self.cast_button, self.bars_button = QPushButton("Cast"), QPushButton("Spell bars")
        self.bars_menu = QMenu(self)
        self.bars_button.setMenu(self.bars_menu)
        for number in range(SPELL_BARS):
            action = self.bars_menu.addAction(f"On bar {number + 1}")
            action.setCheckable(True)
            action.triggered.connect(partial(self._pin, number))
        buttons = hbox(self.cast_button, self.bars_button)
        self.setWidget(panel(vbox(self.search, self.book, self.description, buttons, margins=6)))

        self.search.textChanged.connect(self.refresh_now)
        self.book.itemSelectionChanged.connect(self._show_selected)
        for signal in (self.cast_button.clicked, self.book.itemActivated):
            signal.connect(lambda *_: bar.cast(self.book.selected))
        self.refresh_on(bus, WorldReset, SheetChanged, GameDataKnown)

    def refresh(self) -> None:
        known, words = self._view_model.sheet.spells, self.search.text().casefold().split()
        if (listed := (known, words, self._view_model.world.library)) != self._listed:
            self._listed = listed
            spells = [spell for spell in map(self._view_model.spell, known) if _matches(spell, words)]
            spells.sort(key=lambda spell: (spell.name if spell.school else "", spell.id))
            self.book.show_rows([Row(each.id, (each.name, each.school, str(each.mana or ""))) for each in spells])
        self._show_selected()

    def _show_selected(self) -> None:
        selected = self.book.selected
        self.description.setText("" if selected is None else self._view_model.spell(selected).description)
        for button in (self.cast_button, self.bars_button):
            button.setEnabled(selected is not None)
        for action, bar in zip(self.bars_menu.actions(), self._view_model.sheet.spell_bars, strict=True):
            action.setChecked(selected in bar)

    def _pin(self, number: int, *_: object) -> None:
        spell = self.book.selected
        self._bus.send(PinSpell(spell=spell, bar=number, pinned=spell not in self._view_model.sheet.spell_bars[number]))
