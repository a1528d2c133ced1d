"""The 2D layer over the scene: names, the target indicator, the latest notice and the jump's charge bar."""

import math
import time
from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QWidget

from actors.messages.movement import JumpCharging
from actors.messages.session import WorldReset
from ui.bus import UiBus
from ui.notices import Notice, on_notice
from ui.scene.indicator import Color
from ui.scene.render_frame import Label, RenderFrame

_NOTICE_HOLD, _NOTICE_FADE = 3.5, 0.8
_LONGEST_NOTICE, _LONGEST_LABEL = 240, 40
_CACHED_LABELS = 256
_REFRESH_MS = 33
_PADDING = 12
_BACKGROUND = QColor(14, 16, 22, 170)
_CHARGE_COLOR = QColor(255, 194, 87)
_CENTRED = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value


class Overlay(QWidget):
    def __init__(self, bus: UiBus, frame: RenderFrame, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.frame = frame
        self._banner = ""
        self._label_image = lru_cache(_CACHED_LABELS)(self._render_label)
        self._notice, self._notice_came = Notice("", ""), -math.inf
        self._charge: tuple[float, float] | None = None
        """While a jump charges: the time at which it began, and the seconds that a full charge takes."""
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.update)
        on_notice(bus, self._show_notice)
        bus.on(JumpCharging, self._show_charge)
        bus.on(WorldReset, lambda _: self._show_charge(JumpCharging(full_in=None)))

    def announce(self, text: str) -> None:
        """Shows a message in the middle of the view, permanently."""
        self._banner = text
        self.update()

    def named_at(self, point: QPointF) -> int | None:
        """Returns the guid of the entity whose name is shown at the point."""
        label = next((label for label, box, _ in self._laid_out(self.frame) if box.contains(point.toPoint())), None)
        return label.guid if label else None

    def paintEvent(self, event: QPaintEvent) -> None:
        self._timer.stop()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_labels(painter, self.frame)
            self._paint_marks(painter, self.frame)
            self._paint_notice(painter)
            self._paint_charge(painter)
            if status := self._banner or self.frame.status:
                self._paint_caption(painter, status, QColor("white"), 0.4)

    def _show_notice(self, notice: Notice) -> None:
        self._notice, self._notice_came = notice, time.monotonic()
        self.update()

    def _show_charge(self, event: JumpCharging) -> None:
        self._charge = None if event.full_in is None else (time.monotonic(), event.full_in)
        self.update()

    def _repaint_in(self, seconds: float) -> None:
        milliseconds = max(round(seconds * 1000), _REFRESH_MS)
        if not self._timer.isActive() or self._timer.remainingTime() > milliseconds:
            self._timer.start(milliseconds)

    def _paint_labels(self, painter: QPainter, frame: RenderFrame) -> None:
        for label, box, pixmap in self._laid_out(frame):
            painter.setOpacity(label.opacity)
            painter.drawPixmap(box.topLeft(), pixmap)
        painter.setOpacity(1)

    def _laid_out(self, frame: RenderFrame) -> Iterator[tuple[Label, QRect, QPixmap]]:
        """Yields the labels that a more important one does not overlap."""
        taken: list[tuple[int, int, int]] = []
        scale = self.devicePixelRatioF()
        for label in frame.labels:
            if image := self._label_image(label.text, label.color, scale):
                (pixmap, width, height), (x, y) = image, label.anchor
                left, top = round(x - width / 2), round(y - 1.5 * height)
                if not any(abs(top - row) < height and start - width < left < end for start, end, row in taken):
                    taken.append((left, left + width, top))
                    yield label, QRect(left, top, width, height), pixmap

    def _render_label(self, text: str, color: Color, scale: float) -> tuple[QPixmap, int, int] | None:
        if not (text := _shortened(text, _LONGEST_LABEL)):
            return None
        metrics = QFontMetricsF(self.font())
        width, height = math.ceil(metrics.horizontalAdvance(text)) + 12, math.ceil(metrics.height()) + 3
        pixmap = QPixmap(math.ceil(width * scale), math.ceil(height * scale))
        pixmap.setDevicePixelRatio(scale)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self.font())
            _paint_text(painter, QRectF(0, 0, width, height), text, _paler(color))
        return pixmap, width, height

    def _paint_marks(self, painter: QPainter, frame: RenderFrame) -> None:
        if not frame.marks:
            return
        triangles = [QPolygonF([QPointF(*point) for point in triangle]) for triangle in frame.marks]
        painter.setBrush(QColor(*frame.mark_color))
        for pen in (QPen(_BACKGROUND, 3), QPen(Qt.PenStyle.NoPen)):  # The outline lies wholly outside the colour.
            painter.setPen(pen)
            for triangle in triangles:
                painter.drawPolygon(triangle)

    def _paint_notice(self, painter: QPainter) -> None:
        held_for = self._notice_came + _NOTICE_HOLD - time.monotonic()
        if held_for > -_NOTICE_FADE:
            painter.setOpacity(min(1.0, 1 + held_for / _NOTICE_FADE))
            self._paint_caption(
                painter, _shortened(self._notice.text, _LONGEST_NOTICE), QColor(self._notice.color), 0.94
            )
            painter.setOpacity(1)
            self._repaint_in(held_for)

    def _paint_charge(self, painter: QPainter) -> None:
        if self._charge is None:
            return
        began, full_in = self._charge
        share = min(1.0, (time.monotonic() - began) / full_in) if full_in > 0 else 1.0
        bar = QRectF(self.width() / 2 - 90, self.contentsRect().height() * 0.86, 180, 9)
        painter.fillRect(bar.adjusted(-2, -2, 2, 2), _BACKGROUND)
        painter.fillRect(bar.adjusted(0, 0, (share - 1) * bar.width(), 0), _CHARGE_COLOR)
        if share < 1:
            self._repaint_in(0)

    def _paint_caption(self, painter: QPainter, text: str, color: QColor, level: float) -> None:
        """Paints centred text whose bottom edge is the fraction `level` of the way down to the HUD's bars."""
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * 1.2)
        painter.setFont(font)
        room = QRectF(0, 0, min(self.width() * 0.7, self.contentsRect().width() - 2 * _PADDING), self.height())
        box = QFontMetricsF(font).boundingRect(room, _CENTRED, text).adjusted(-_PADDING, -5, _PADDING, 5)
        box.moveCenter(QPointF(self.width() / 2, self.contentsRect().height() * level + 10 - box.height() / 2))
        _paint_text(painter, box, text, color)


def _paint_text(painter: QPainter, box: QRectF, text: str, color: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_BACKGROUND)
    painter.drawRoundedRect(box, 5, 5)
    painter.setPen(color)
    painter.drawText(box, _CENTRED, text)


def _paler(color: Color) -> QColor:
    return QColor(*((2 * channel + 255) // 3 for channel in color))


def _shortened(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"
