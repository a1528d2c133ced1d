"""What the HUD is drawn from. Elements are compared to find out whether anything must be repainted.

The HUD is dark in both themes, as it lies over the scene and the game's colours are made for a dark background.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field

from PySide6.QtCore import QMimeData, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QDropEvent, QFont, QLinearGradient, QPainter, QPen, QPixmap, QRegion
from PySide6.QtWidgets import QStyle

Callback = Callable[[], object]
Align = Qt.AlignmentFlag

TEXT, MUTED, ACCENT, BAD = "#f2f3f5", "#aab2bf", "#f0c070", "#ff8078"
HEALTH, STAMINA, MANA = "#c9372f", "#b9831a", "#2f6fd0"
PLATE, EDGE = QColor(14, 17, 24, 216), QColor(255, 255, 255, 46)
_WELL = QColor(0, 0, 0, 130)


@dataclass(frozen=True)
class Element:
    """An area that answers the mouse. Its subclasses also paint it."""

    rect: QRect
    _: KW_ONLY
    tip: str = field(default="", compare=False)
    clicked: Callback | None = field(default=None, compare=False)
    right_clicked: Callback | None = field(default=None, compare=False)
    dragged: Callable[[], QMimeData] | None = field(default=None, compare=False)
    dropped: Callable[[QDropEvent], object] | None = field(default=None, compare=False)

    @property
    def outline(self) -> QRegion:
        return QRegion(self.rect)

    def paint(self, painter: QPainter, *, hovered: bool) -> None:
        pass


@dataclass(frozen=True)
class Plate(Element):
    """The translucent background of a group."""

    def paint(self, painter: QPainter, *, hovered: bool) -> None:
        _paint_box(painter, self.rect, PLATE, QPen(EDGE), radius=7)


@dataclass(frozen=True)
class Text(Element):
    text: str
    color: str = TEXT
    align: Align = Align.AlignLeft
    size: int = 12
    bold: bool = False

    def paint(self, painter: QPainter, *, hovered: bool) -> None:
        paint_text(painter, self.rect, self.text, self.color, self.align, self.size, bold=self.bold)


@dataclass(frozen=True)
class Meter(Element):
    """A bar that is partly filled, with a title at one end and a reading at the other."""

    color: str
    fraction: float
    title: str = ""
    reading: str = ""
    mark: float | None = None
    """A setting that the bar fills up to."""

    def paint(self, painter: QPainter, *, hovered: bool) -> None:
        rect, color = self.rect, QColor(self.color)
        _paint_box(painter, rect, _WELL, QPen(EDGE))
        fill = QLinearGradient(0, rect.top(), 0, rect.bottom())
        fill.setStops([(0.0, color.lighter(125)), (1.0, color.darker(125))])
        painter.save()
        painter.setClipRect(QRectF(rect.left(), rect.top(), rect.width() * self.fraction, rect.height()))
        _paint_box(painter, rect, fill, QPen(Qt.PenStyle.NoPen))
        painter.restore()
        if self.mark is not None:
            left = rect.left() + (rect.width() - 3) * self.mark
            painter.fillRect(QRectF(left, rect.top() - 2, 3, rect.height() + 4), QColor(ACCENT))
        for text, align in ((self.title, Align.AlignLeft), (self.reading, Align.AlignRight)):
            paint_text(painter, rect.adjusted(6, 0, -6, 0), text, TEXT, align, 11)


@dataclass(frozen=True)
class Tile(Element):
    """A button or a slot, with an icon or a text."""

    icon: QPixmap | None = None
    text: str = ""
    key: str = ""
    """Shown in the top left corner."""
    badge: str = ""
    """Shown in the bottom right corner."""
    lit: str = ""
    """The colour of its frame, if it stands out."""
    color: str = TEXT

    def paint(self, painter: QPainter, *, hovered: bool) -> None:
        fill = QColor(255, 255, 255, 45) if hovered else _WELL
        _paint_box(painter, self.rect, fill, QPen(QColor(self.lit), 1.6) if self.lit else QPen(EDGE))
        if self.icon:
            margin = self.rect.width() // 10
            painter.drawPixmap(self.rect.adjusted(margin, margin, -margin, -margin), self.icon)
        paint_text(painter, self.rect, self.text, self.lit or self.color, Align.AlignHCenter, 11)
        corners = (
            (self.key, MUTED, Align.AlignLeft | Align.AlignTop),
            (self.badge, TEXT, Align.AlignRight | Align.AlignBottom),
        )
        for text, color, corner in corners:
            if text:
                size = QSize(min(7 * len(text) + 5, self.rect.width() - 2), 12)
                box = QStyle.alignedRect(Qt.LayoutDirection.LeftToRight, corner, size, self.rect.adjusted(1, 1, -1, -1))
                if self.icon:
                    _paint_box(painter, box, PLATE, QPen(Qt.PenStyle.NoPen), radius=3)
                paint_text(painter, box, text, color, Align.AlignHCenter, 10, bold=True)


def paint_text(
    painter: QPainter, rect: QRect, text: str, color: str, align: Align, size: int, *, bold: bool = False
) -> None:
    """Paints one line with a shadow, shortened to fit."""
    if not text:
        return
    font = QFont()
    font.setPixelSize(size)
    font.setBold(bold)
    painter.setFont(font)
    text = painter.fontMetrics().elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, rect.width())
    for offset, pen in ((1, QColor(0, 0, 0, 220)), (0, QColor(color))):
        painter.setPen(pen)
        painter.drawText(rect.translated(QPoint(offset, offset)), align | Align.AlignVCenter, text)


def _paint_box(painter: QPainter, rect: QRect, fill: QColor | QLinearGradient, pen: QPen, radius: float = 4) -> None:
    painter.setPen(pen)
    painter.setBrush(fill)
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
