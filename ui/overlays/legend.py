"""The legend over the 3D view, which says what each colour of the enabled overlays means."""

from collections.abc import Collection

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ui.overlays.layers import LAYERS, Layer
from ui.overlays.wireframes import Color

_BACKGROUND = QColor(14, 16, 22, 200)
_MARGIN, _PADDING, _SWATCH = 10, 8, 18


class Legend(QWidget):
    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self.entries: list[tuple[Color, str]] = []
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        view.installEventFilter(self)

    def show_layers(self, layers: Collection[Layer]) -> None:
        self.entries = [entry for layer in LAYERS if layer in layers for entry in layer.legend]
        self.setVisible(bool(self.entries))
        self._lay_out()
        self.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._lay_out()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        pitch = self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_BACKGROUND)
            painter.drawRoundedRect(self.rect(), 5, 5)
            painter.setPen(Qt.GlobalColor.white)
            for row, (color, text) in enumerate(self.entries):
                line = QRect(_PADDING, _PADDING + row * pitch, self.width(), pitch)
                painter.fillRect(line.left(), line.center().y() - 1, _SWATCH, 4, QColor(*color[:3]))
                painter.drawText(line.adjusted(_SWATCH + _PADDING, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)

    def _lay_out(self) -> None:
        metrics = self.fontMetrics()
        width = max((metrics.horizontalAdvance(text) for _, text in self.entries), default=0) + _SWATCH + 3 * _PADDING
        height = len(self.entries) * metrics.height() + 2 * _PADDING
        self.setGeometry(_MARGIN, max(0, (self._view.height() - height) // 2), width, height)
