"""A small chart of the last two minutes."""

import math
from collections import deque

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from ui.theme import Tone, color_of

SPAN = 120.0
"""How much history a plot keeps, in seconds."""
MAX_SAMPLES = 240

_MIN_SPAN = 20.0
_MARGIN = 4
_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


class Plot(QWidget):
    def __init__(self, title: str, unit: str, min_top: float, tone: Tone, tip: str = "") -> None:
        """`min_top` is the lowest maximum of the y axis, so that small values do not fill the chart."""
        super().__init__(toolTip=tip)
        self.title, self._unit, self._min_top, self._tone = title, unit, min_top, tone
        self.samples: deque[tuple[float, float]] = deque(maxlen=MAX_SAMPLES)
        self.placeholder = ""
        """The text shown while there are no samples."""
        self.setMinimumHeight(3 * self.fontMetrics().height())

    def add(self, time: float, value: float) -> None:
        if math.isfinite(value):
            self.samples.append((time, max(value, 0.0)))
        while self.samples and self.samples[0][0] < time - SPAN:
            self.samples.popleft()

    @property
    def reading(self) -> str:
        return f"{_short(self.samples[-1][1])} {self._unit}".strip() if self.samples else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            inner = QRectF(self.rect()).adjusted(_MARGIN, 1, -_MARGIN, -2)
            chart = inner.adjusted(0, self.fontMetrics().height() + 1, 0, 0)
            painter.drawText(inner, _RIGHT, self.reading)
            painter.setPen(color_of(Tone.MUTED))
            room = round(inner.width()) - self.fontMetrics().horizontalAdvance(f" {self.reading}")
            painter.drawText(
                inner, _LEFT, self.fontMetrics().elidedText(self.title, Qt.TextElideMode.ElideMiddle, room)
            )
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.85)
            painter.setFont(font)
            if not self.samples:
                painter.drawText(chart, Qt.TextFlag.TextWordWrap, self.placeholder)
                return
            top = _round_up(max(self._min_top, *(value for _, value in self.samples)))
            painter.drawText(chart, _LEFT, _short(top))
            self._draw_line(painter, chart, top)

    def _draw_line(self, painter: QPainter, chart: QRectF, top: float) -> None:
        end = self.samples[-1][0]
        across, up = chart.width() / max(end - self.samples[0][0], _MIN_SPAN), chart.height() / top
        right, bottom = chart.right(), chart.bottom()
        points = [QPointF(right - (end - time) * across, bottom - value * up) for time, value in self.samples]
        color = color_of(self._tone)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(color, 0))
        painter.drawPolyline(QPolygonF(points))
        color.setAlphaF(0.2)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, on=False)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        painter.drawPolygon(QPolygonF([QPointF(points[0].x(), bottom), *points, QPointF(right, bottom)]))


def _round_up(value: float) -> float:
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in (1, 2, 5, 10) if step * decade >= value)


def _short(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 or value == int(value) else f"{value:.1f}"
