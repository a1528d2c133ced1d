"""A bounded, read-only log of plain text."""

from collections import deque

from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from ui.theme import legible

MAX_LINES = 1000
MAX_LINE_LENGTH = 4000
_BATCH_MS = 50


class Log(QPlainTextEdit):
    """Lines go in by the batch, so that a flood costs one layout and not thousands."""

    def __init__(self, placeholder: str) -> None:
        super().__init__(readOnly=True, maximumBlockCount=MAX_LINES, placeholderText=placeholder)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._waiting: deque[tuple[str, str]] = deque(maxlen=MAX_LINES)
        self._timer = QTimer(self, singleShot=True, interval=_BATCH_MS)
        self._timer.timeout.connect(self.flush)

    def add(self, text: str, color: str) -> None:
        self._waiting.append((text if len(text) <= MAX_LINE_LENGTH else text[:MAX_LINE_LENGTH] + "…", color))
        if not self._timer.isActive():
            self._timer.start()

    def empty(self) -> None:
        self._waiting.clear()
        self.clear()

    def flush(self) -> None:
        bar = self.verticalScrollBar()
        following = bar.value() == bar.maximum()
        cursor, style = QTextCursor(self.document()), QTextCharFormat()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for text, color in self._waiting:
            if not cursor.atStart():
                cursor.insertBlock()
            style.setForeground(legible(color))
            cursor.insertText(text, style)
        cursor.endEditBlock()
        self._waiting.clear()
        if following:
            bar.setValue(bar.maximum())
