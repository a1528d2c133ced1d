"""A progress bar with a title at one end and a value at the other."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ui.theme import is_dark

_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class Gauge(QWidget):
    def __init__(self, color: str) -> None:
        super().__init__()
        self.title, self.value_text, self.fraction = "", "", 0.0
        self._color = QColor(color)
        self.setFixedHeight(self.fontMetrics().height() + 2)

    def set(self, title: str, reading: str, fraction: float) -> None:
        if (title, reading, fraction) != (self.title, self.value_text, self.fraction):
            self.title, self.value_text, self.fraction = title, reading, fraction
            self.setAccessibleName(f"{title} {reading}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paints the bar with a translucent fill, so that the theme's text colour is readable on it and beside it."""
        bar, fill, track = QRectF(self.rect()), QColor(self._color), QColor(self._color)
        fill.setAlpha(165 if is_dark() else 125)
        track.setAlpha(36)
        room = self.rect().adjusted(6, 0, -6, 0)
        metrics = self.fontMetrics()
        width = room.width() - metrics.horizontalAdvance(self.value_text) - 8
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(track)
            painter.drawRoundedRect(bar, 3, 3)
            painter.setClipRect(QRectF(0, 0, bar.width() * self.fraction, bar.height()))
            painter.setBrush(fill)
            painter.drawRoundedRect(bar, 3, 3)
            painter.setClipping(False)
            painter.setPen(self.palette().text().color())
            painter.drawText(room, _MIDDLE, metrics.elidedText(self.title, Qt.TextElideMode.ElideRight, width))
            painter.drawText(room, _MIDDLE | Qt.AlignmentFlag.AlignRight, self.value_text)
