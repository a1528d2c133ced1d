"""The Examine dock: the latest appraisal."""

from collections.abc import Iterator

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDockWidget, QFormLayout, QLabel, QScrollArea

from actors.messages.items import Appraisal
from actors.messages.session import WorldReset
from resources.tables import spell_of
from ui.bus import UiBus
from ui.docks.items.grid import CELL
from ui.docks.items.icons import Icons
from ui.theme import Tone, plain_label, wrapping_label
from ui.widgets import hbox, scrolling, vbox


class ExamineDock(QDockWidget):
    def __init__(self, bus: UiBus, icons: Icons) -> None:
        super().__init__("Examine")
        self._icons = icons
        self.icon = plain_label()
        self.name, self.description, self.note = _wrapping(), _wrapping(), _wrapping(tone=Tone.MUTED)
        self.name.setStyleSheet("font-size: 12pt; font-weight: bold")
        self.facts: dict[str, QLabel] = {}
        self._form = QFormLayout(verticalSpacing=3, horizontalSpacing=12)

        title = hbox(self.icon, (self.name, 1))
        self.setWidget(scrolling(vbox(title, self.note, self._form, self.description, None), _Page))

        bus.on(WorldReset, lambda _: self.show_appraisal(None))
        self.show_appraisal(None)

    def show_appraisal(self, appraisal: Appraisal | None) -> None:
        self.icon.setPixmap(self._icons.of(appraisal.game) if appraisal else QPixmap())
        self.name.setText(appraisal.name if appraisal else "")
        self.description.setText(appraisal.description if appraisal else "")
        self.note.setText(
            "You cannot make out more." if appraisal else "Right-click something, or select it and press E."
        )
        self.note.setVisible(not (appraisal and appraisal.success))
        while self._form.rowCount():
            self._form.removeRow(0)
        self.facts = {heading: _wrapping(value) for heading, value in (self._facts(appraisal) if appraisal else ())}
        for heading, label in self.facts.items():
            self._form.addRow(plain_label(heading, Tone.MUTED), label)

    def _facts(self, appraisal: Appraisal) -> Iterator[tuple[str, str]]:
        yield from appraisal.facts
        if appraisal.spells:
            yield "Spells", "\n".join(spell_of(self._icons.library, spell).name for spell in appraisal.spells)


class _Page(QScrollArea):
    def sizeHint(self) -> QSize:
        return QSize(8 * CELL, 6 * CELL)


def _wrapping(text: str = "", tone: Tone | None = None) -> QLabel:
    label = wrapping_label(text, tone)
    label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return label
