"""The Examine panel: the latest appraisal."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QFormLayout, QLabel, QScrollArea

from actors.messages.appraisals import Appraisal
from resources.tables import spell_of
from ui.docks.items.icons import Icons
from ui.hud.panel import Panel, Place
from ui.theme import Tone, plain_label, wrapping_label
from ui.widgets import hbox, scrolling, vbox

_PAGE_WIDTH, _MAX_PAGE_HEIGHT = 290, 340


class ExaminePanel(Panel):
    def __init__(self, icons: Icons) -> None:
        super().__init__("Examine", Place.RIGHT)
        self._icons = icons
        self.icon = plain_label()
        self.name, self.description = _wrapping(), _wrapping()
        self.note = _wrapping("You cannot make out more.", Tone.MUTED)
        self.name.setStyleSheet("font-size: 12pt; font-weight: bold")
        self.facts: dict[str, QLabel] = {}
        self._form = QFormLayout(verticalSpacing=3, horizontalSpacing=12)
        title = hbox(self.icon, (self.name, 1))
        self.lay_out(scrolling(vbox(title, self.note, self._form, self.description, None, margins=2), _Page))

    def show_appraisal(self, appraisal: Appraisal) -> None:
        self.icon.setPixmap(self._icons.of(appraisal.game))
        self.name.setText(appraisal.display_name)
        self.description.setText(appraisal.description)
        self.description.setVisible(bool(appraisal.description))
        self.note.setVisible(not appraisal.success)
        while self._form.rowCount():
            self._form.removeRow(0)
        self.facts = {heading: _wrapping(value) for heading, value in self._facts(appraisal)}
        for heading, label in self.facts.items():
            self._form.addRow(plain_label(heading, Tone.MUTED), label)
        self.open()

    def _facts(self, appraisal: Appraisal) -> Iterator[tuple[str, str]]:
        yield from appraisal.facts
        if appraisal.spells:
            yield "Spells", "\n".join(spell_of(self._icons.library, spell).name for spell in appraisal.spells)


class _Page(QScrollArea):
    """Asks for the height of its text, and scrolls only if that is long."""

    def sizeHint(self) -> QSize:
        page = self.widget()
        return QSize(_PAGE_WIDTH, min(page.heightForWidth(_PAGE_WIDTH) if page else 0, _MAX_PAGE_HEIGHT))

    def minimumSizeHint(self) -> QSize:
        return QSize()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().viewportEvent(event)


def _wrapping(text: str = "", tone: Tone | None = None) -> QLabel:
    label = wrapping_label(text, tone)
    label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return label
