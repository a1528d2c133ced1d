"""A bounded, read-only log of plain text."""

from collections import deque
from itertools import islice

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPlainTextEdit, QWidget

from ui.theme import Tone, color_of, legible
from ui.widgets import panel, vbox

MAX_LINES = 1000
MAX_LINE_LENGTH = 4000
_BATCH_MS = 50


LineColor = str | Tone | None
"""A line's colour: one made for a dark background, one of the theme's tones, or None for the default."""


class Log(QPlainTextEdit):
    """Appends lines in batches, so that a flood costs one layout and not thousands."""

    def __init__(self, placeholder: str) -> None:
        self._lines: deque[tuple[str, LineColor]] = deque(maxlen=MAX_LINES)
        self._pending = 0
        super().__init__(readOnly=True, maximumBlockCount=MAX_LINES, placeholderText=placeholder)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._timer = QTimer(self, singleShot=True, interval=_BATCH_MS)
        self._timer.timeout.connect(self.flush)
        self._end = 0
        self.verticalScrollBar().rangeChanged.connect(self._on_range_changed)

    def add(self, text: str, color: LineColor = None) -> None:
        self._lines.append((text if len(text) <= MAX_LINE_LENGTH else text[:MAX_LINE_LENGTH] + "…", color))
        self._pending = min(self._pending + 1, MAX_LINES)
        if not self._timer.isActive():
            self._timer.start()

    def clear_lines(self) -> None:
        self._lines.clear()
        self._pending = 0
        self.clear()

    def flush(self) -> None:
        bar = self.verticalScrollBar()
        following = bar.value() == bar.maximum()
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for text, color in islice(self._lines, len(self._lines) - self._pending, None):
            if not cursor.atStart():
                cursor.insertBlock()
            style = QTextCharFormat()
            if color:
                style.setForeground(color_of(color) if isinstance(color, Tone) else legible(color))
            cursor.insertText(text, style)
        cursor.endEditBlock()
        self._pending = 0
        if following:
            bar.setValue(bar.maximum())

    def _on_range_changed(self, _: int, end: int) -> None:
        """Keeps the view scrolled to the end, if it was there, when the dock shrinks."""
        bar = self.verticalScrollBar()
        was_at_end, self._end = bar.value() >= self._end, end
        if was_at_end:
            bar.setValue(end)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._lines:
            self.clear()
            self._pending = len(self._lines)
            self._timer.start()


def log_panel(log: Log, entry: QHBoxLayout) -> QWidget:
    """Returns a dock's body: the log above a row for input."""
    entry.setContentsMargins(2, 0, 2, 2)
    return panel(vbox((log, 1), entry, margins=0, spacing=3))
