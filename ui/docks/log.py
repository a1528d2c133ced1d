"""A bounded, read-only log of plain text."""

import re
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPlainTextEdit, QWidget

from ui.theme import Tone, color_of, legible
from ui.widgets import panel, vbox

MAX_LINES = 1000
MAX_HELD_LINES = 10_000
"""The limit while the reader has scrolled back, so that what is being read does not go."""
MAX_LINE_LENGTH = 4000
_BATCH_MS = 50
_STARTS_A_BLOCK = re.compile("\r\n|[\r\n\N{PARAGRAPH SEPARATOR}\ufdd0\ufdd1]")


LineColor = str | Tone | None
"""A line's colour: one made for a dark background, one of the theme's tones, or None for the default."""


class _Line(NamedTuple):
    text: str
    color: LineColor
    link: slice
    time: str


class Log(QPlainTextEdit):
    """Appends lines in batches, so that a flood costs one layout and not thousands. Each line is one block."""

    link_clicked = Signal(str)

    def __init__(self, placeholder: str) -> None:
        self._lines: list[_Line] = []
        self._pending: deque[_Line] = deque(maxlen=MAX_LINES)
        self._shows_times = False
        super().__init__(readOnly=True, undoRedoEnabled=False, placeholderText=placeholder)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setMouseTracking(True)
        self._timer = QTimer(self, singleShot=True, interval=_BATCH_MS)
        self._timer.timeout.connect(self.flush)
        self._end = 0
        self.verticalScrollBar().rangeChanged.connect(self._on_range_changed)

    def add(self, text: str, color: LineColor = None, *, link: slice = slice(0, 0), time: str = "") -> None:
        """Adds a line. `link` is the part of its text that can be clicked."""
        text = text if len(text) <= MAX_LINE_LENGTH else text[:MAX_LINE_LENGTH] + "…"
        self._pending.append(_Line(_STARTS_A_BLOCK.sub("\N{LINE SEPARATOR}", text), color, link, time))
        if not self._timer.isActive():
            self._timer.start()

    def clear_lines(self) -> None:
        self._lines.clear()
        self._pending.clear()
        self.clear()

    def show_times(self, shown: bool) -> None:
        self._shows_times = shown
        self._redraw()

    def flush(self) -> None:
        if not self._pending:
            return
        bar, top = self.verticalScrollBar(), self.firstVisibleBlock()
        following = bar.value() == bar.maximum()
        place, within = top.blockNumber(), bar.value() - top.firstLineNumber()
        total = len(self._lines) + len(self._pending)
        excess = max(total - (MAX_LINES if following else MAX_HELD_LINES), 0)
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        self._append(cursor, self._pending)
        self._pending.clear()
        cursor.endEditBlock()
        if excess:
            cursor.setPosition(0)
            cursor.setPosition(self.document().findBlockByNumber(excess).position(), QTextCursor.MoveMode.KeepAnchor)
            cursor.removeSelectedText()
            del self._lines[:excess]
        self._scroll_to(None if following else place - excess, within)

    def _append(self, cursor: QTextCursor, lines: Iterable[_Line]) -> None:
        cursor.movePosition(QTextCursor.MoveOperation.End)
        for line in lines:
            if self._lines:
                cursor.insertBlock()
            self._lines.append(line)
            if self._shows_times and line.time:
                cursor.insertText(f"{line.time} ", _style(Tone.MUTED))
            style = _style(line.color)
            cursor.insertText(line.text[: line.link.start], style)
            if name := line.text[line.link]:
                linked = QTextCharFormat(style)
                linked.setAnchor(True)
                linked.setAnchorHref(name)
                linked.setFontUnderline(True)
                cursor.insertText(name, linked)
            cursor.insertText(line.text[line.link.stop :], style)

    def _scroll_to(self, block: int | None, within: int = 0) -> None:
        """Puts a row of a wrapped line at the top of the view. None is the end of the log."""
        bar = self.verticalScrollBar()
        if block is None:
            bar.setValue(bar.maximum())
        else:
            bar.setValue(self.document().findBlockByNumber(block).firstLineNumber() + within if block >= 0 else 0)

    def _redraw(self) -> None:
        bar = self.verticalScrollBar()
        place = None if bar.value() == bar.maximum() else self.firstVisibleBlock().blockNumber()
        lines, self._lines = self._lines, []
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        self._append(cursor, lines)
        cursor.endEditBlock()
        self._scroll_to(place)

    def _on_range_changed(self, _: int, end: int) -> None:
        """Keeps the view scrolled to the end, if it was there, when the dock shrinks."""
        bar = self.verticalScrollBar()
        was_at_end, self._end = bar.value() >= self._end, end
        if was_at_end:
            bar.setValue(end)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        is_link = bool(self.anchorAt(event.position().toPoint()))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        name = self.anchorAt(event.position().toPoint())
        if name and event.button() is Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.link_clicked.emit(name)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._lines:
            self._redraw()


def _style(color: LineColor) -> QTextCharFormat:
    style = QTextCharFormat()
    if color:
        style.setForeground(color_of(color) if isinstance(color, Tone) else legible(color))
    return style


def log_panel(log: QWidget, entry: QHBoxLayout) -> QWidget:
    """Returns a dock's body: the log above a row for input."""
    entry.setContentsMargins(2, 0, 2, 2)
    return panel(vbox((log, 1), entry, margins=0, spacing=3))
