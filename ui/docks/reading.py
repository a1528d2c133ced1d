"""The panel in which books, signs and the server's pop-ups are read."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QToolButton

from actors.messages.reading import Reading, ReadingsChanged
from actors.messages.session import WorldReset
from ui.bus import UiBus
from ui.context import WindowContext
from ui.hud.panel import Panel, Place
from ui.theme import Tone, plain_label
from ui.widgets import hbox

_WIDTH = 420
_FEWEST_ROWS, _MOST_ROWS = 3, 13
_MAX_PAGE_LENGTH = 20_000
_MISSING_PAGE = "The server has not sent this page."


class _PageView(QPlainTextEdit):
    def sizeHint(self) -> QSize:
        """Asks for the height of its text, within limits."""
        metrics, margins = self.fontMetrics(), 4 * round(self.document().documentMargin())
        room = _WIDTH - 3 * margins
        needed = metrics.boundingRect(0, 0, room, 0, Qt.TextFlag.TextWordWrap, self.toPlainText()).height()
        row = metrics.lineSpacing()
        return QSize(room, min(max(needed, _FEWEST_ROWS * row), _MOST_ROWS * row) + margins)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)


class ReadingPanel(Panel):
    """Shows one page. Its arrows turn a book's pages, and go on to what was read before and after it."""

    def __init__(self, bus: UiBus) -> None:
        super().__init__("Reading", Place.LEFT, width=_WIDTH)
        self._pages: list[tuple[Reading, int]] = []
        self._at = 0
        self.page = _PageView(readOnly=True)
        self.page.setFrameShape(QFrame.Shape.NoFrame)
        self.page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.author, self.number = plain_label(tone=Tone.MUTED), plain_label(tone=Tone.MUTED)
        self.author.setMinimumWidth(1)
        self.earlier = QToolButton(arrowType=Qt.ArrowType.LeftArrow)
        self.earlier.setToolTip("The page before")
        self.later = QToolButton(arrowType=Qt.ArrowType.RightArrow)
        self.later.setToolTip("The next page")
        self.lay_out((self.page, 1), hbox((self.author, 1), self.number, self.earlier, self.later, spacing=6))

        self.earlier.clicked.connect(lambda: self._turn_to(self._at - 1))
        self.later.clicked.connect(lambda: self._turn_to(self._at + 1))
        bus.on(ReadingsChanged, self._take)
        bus.on(WorldReset, lambda _: self._reset())
        self._reset()

    def _reset(self) -> None:
        self._take(ReadingsChanged(readings=()))

    def _take(self, changed: ReadingsChanged) -> None:
        readings = changed.readings or (Reading(pages=("Nothing has been read yet.",)),)
        self._pages = [(each, index) for each in readings for index in range(max(len(each.pages), 1))]
        latest = len(self._pages) - max(len(readings[-1].pages), 1)
        self._turn_to(latest if changed.is_new or self.isHidden() else min(self._at, len(self._pages) - 1))
        if changed.is_new:
            self.open()

    def _turn_to(self, at: int) -> None:
        self._at = at
        reading, index = self._pages[at]
        parts = [_MISSING_PAGE if page is None else page for page in reading.pages[index : index + 1]]
        if reading.inscription and index == 0:
            parts.append(f"Inscribed{f' by {reading.scribe}' if reading.scribe else ''}: {reading.inscription}")
        text = "\n\n".join(parts).strip()[:_MAX_PAGE_LENGTH] or "Nothing is written here."
        if text != self.page.toPlainText():
            self.page.setPlainText(text)
            self.page.updateGeometry()
        self.set_title(reading.title or ("Message" if reading.guid is None else "Book"))
        self.author.setText(" ".join("".join(reading.authors[index : index + 1]).split()))
        self.number.setText(f"Page {index + 1} of {len(reading.pages)}" if len(reading.pages) > 1 else "")
        self.earlier.setEnabled(at > 0)
        self.later.setEnabled(at < len(self._pages) - 1)


def install(context: WindowContext) -> None:
    panel = context.add_panel(ReadingPanel(context.bus))
    context.add_command("Panels", "Last read", panel.open)
