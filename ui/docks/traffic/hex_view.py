"""A hex dump of a message, with one field's bytes highlighted."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from ui.theme import Tone, color_of, fixed_font

_OFFSET_WIDTH = 6
"""The offset column's width in characters, the unit of all positions within a line."""
_LINE_SIZES = (16, 8, 4)


class HexView(QAbstractScrollArea):
    picked = Signal(int)
    """Emitted with the offset of a clicked byte."""

    def __init__(self) -> None:
        super().__init__(horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFont(fixed_font())
        self._body = b""
        self._span = range(0)

    @property
    def highlighted(self) -> bytes:
        return self._body[self._span.start : self._span.stop]

    def show_bytes(self, body: bytes) -> None:
        self._body, self._span = body, range(0)
        self._fit_scroll_bar()
        self.verticalScrollBar().setValue(0)
        self.viewport().update()

    def highlight(self, span: range) -> None:
        self._span = span
        bar, first, last = self.verticalScrollBar(), span.start // self._line_size, (span.stop - 1) // self._line_size
        if span and not (bar.value() <= first and last < bar.value() + bar.pageStep()):
            bar.setValue(first - max(bar.pageStep() - (last - first + 1), 0) // 2)
        self.viewport().update()

    def rect_of(self, offset: int, *, as_text: bool = False) -> QRect:
        line, column = divmod(offset, self._line_size)
        place, length = (3 * self._line_size + 1 + column, 1) if as_text else (3 * column - 0.5, 3)
        width, height = self._cell
        left, right = round((_OFFSET_WIDTH + place) * width), round((_OFFSET_WIDTH + place + length) * width)
        return QRect(left, (line - self.verticalScrollBar().value()) * height, right - left, height)

    def sizeHint(self) -> QSize:
        return QSize(self._width_for(8) + self.verticalScrollBar().sizeHint().width(), 100)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._width_for(4), 2 * self._cell[1])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bar()
        self.highlight(self._span)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        for offset in self._on_screen():
            if any(self.rect_of(offset, as_text=as_text).contains(point) for as_text in (False, True)):
                self.picked.emit(offset)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, palette, centred = QPainter(self.viewport()), self.palette(), Qt.AlignmentFlag.AlignCenter
        for offset in self._on_screen():
            byte, is_highlighted = self._body[offset], offset in self._span
            if offset % self._line_size == 0:
                painter.setPen(color_of(Tone.MUTED))
                painter.drawText(4, self.rect_of(offset).top() + self.fontMetrics().ascent() + 1, f"{offset:04X}")
            plain = palette.text().color() if byte else color_of(Tone.MUTED)
            painter.setPen(palette.highlightedText().color() if is_highlighted else plain)
            for as_text, text in ((False, f"{byte:02X}"), (True, chr(byte) if 32 <= byte < 127 else "·")):
                rect = self.rect_of(offset, as_text=as_text)
                if is_highlighted:
                    painter.fillRect(rect, palette.highlight())
                painter.drawText(rect, centred, text)

    @property
    def _cell(self) -> tuple[int, int]:
        metrics = self.fontMetrics()
        return metrics.horizontalAdvance("0"), metrics.height() + 2

    @property
    def _line_size(self) -> int:
        return next((size for size in _LINE_SIZES if self._width_for(size) <= self.width()), _LINE_SIZES[-1])

    def _width_for(self, line_size: int) -> int:
        return (_OFFSET_WIDTH + 4 * line_size + 3) * self._cell[0]

    def _on_screen(self) -> range:
        bar, size = self.verticalScrollBar(), self._line_size
        return range(bar.value() * size, min((bar.value() + bar.pageStep() + 1) * size, len(self._body)))

    def _fit_scroll_bar(self) -> None:
        bar, lines = self.verticalScrollBar(), -(-len(self._body) // self._line_size)
        bar.setPageStep(max(self.viewport().height() // self._cell[1], 1))
        bar.setMaximum(max(lines - bar.pageStep(), 0))
