"""A line edit whose Up and Down keys recall earlier lines."""

from collections import deque

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

MAX_HISTORY = 200


class History:
    def __init__(self) -> None:
        self._lines: deque[str] = deque(maxlen=MAX_HISTORY)
        self._back = 0
        self._draft = ""

    def add(self, line: str) -> None:
        if line.strip() and (not self._lines or self._lines[-1] != line):
            self._lines.append(line)
        self._back = 0

    def step(self, current: str, back: int) -> str:
        """Returns the line `back` entries older, or newer if negative. Past the newest, it returns the unsent draft."""
        if self._back == 0:
            self._draft = current
        self._back = min(max(self._back + back, 0), len(self._lines))
        return self._lines[-self._back] if self._back else self._draft


STEPS: dict[int, int] = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}


class HistoryLine(QLineEdit):
    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder)
        self.history = History()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in STEPS:
            self.setText(self.history.step(self.text(), STEPS[event.key()]))
        else:
            super().keyPressEvent(event)
