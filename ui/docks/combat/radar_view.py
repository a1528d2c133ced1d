"""The radar's round display. It is dark in both themes, as the game's colours are made for a dark background."""

import math
from functools import cache

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF, QRadialGradient
from PySide6.QtWidgets import QSizePolicy, QWidget

from actors.messages.entity import radar_range
from physics.coordinates import Pose, map_label
from ui.docks.combat.blips import Blip, Shape
from ui.scene.indicator import Color
from ui.theme import Tone, color_of
from ui.world_view import WorldView

_RIM = 13.0
_CLICK_RADIUS = 9.0
_BLIP_SIZE = 10
_DIMMED = 0.65
_CENTRE = Qt.AlignmentFlag.AlignCenter
_FILLED = {
    Shape.ALLEGIANCE: ((-3, -3), (3, -3), (3, 3), (-3, 3)),
    Shape.LEADER: ((0, -4), (4, 3), (-4, 3)),
    Shape.FELLOW: ((0, 4), (4, -3), (-4, -3)),
}
_STROKED = {Shape.PLUS: ((-3, 0), (3, 0), (0, -3), (0, 3)), Shape.FOE: ((-3, -3), (3, 3), (-3, 3), (3, -3))}
_PLAYER_ARROW = QPolygonF([QPointF(0, -5), QPointF(3.5, 4), QPointF(0, 2), QPointF(-3.5, 4)])


def _canvas(size: int, scale: float) -> QPixmap:
    pixmap = QPixmap(round(size * scale), round(size * scale))
    pixmap.setDevicePixelRatio(scale)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


@cache
def _sprite(shape: Shape, color: Color, dim: bool, scale: float) -> QPixmap:
    paint = QColor(*(round(channel * _DIMMED) if dim else channel for channel in color))
    with QPainter(pixmap := _canvas(_BLIP_SIZE, scale)) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(_BLIP_SIZE / 2, _BLIP_SIZE / 2)
        if shape in _FILLED:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(paint)
            painter.drawPolygon([QPointF(*point) for point in _FILLED[shape]])
        else:
            painter.setPen(QPen(paint, 2))
            painter.drawLines([QPointF(*point) for point in _STROKED[shape]])
    return pixmap


def _background(size: int, scale: float) -> QPixmap:
    outer = size / 2 - 1
    inner, origin = outer - _RIM, QPointF()
    glow = QRadialGradient(origin, inner)
    glow.setStops([(0.0, QColor("#1c2a33")), (1.0, QColor("#0c1116"))])
    with QPainter(pixmap := _canvas(size, scale)) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(size / 2, size / 2)
        painter.setPen(QPen(QColor("#59626f"), 1))
        painter.setBrush(QColor("#2d333e"))
        painter.drawEllipse(origin, outer, outer)
        painter.setBrush(glow)
        painter.drawEllipse(origin, inner, inner)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(255, 255, 255, 24), 1))
        for ring in (inner / 3, inner * 2 / 3):
            painter.drawEllipse(origin, ring, ring)
        painter.drawLines([QPointF(-inner, 0), QPointF(inner, 0), QPointF(0, -inner), QPointF(0, inner)])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("#7fd68f"))
        painter.drawPolygon(_PLAYER_ARROW)
    return pixmap


class RadarView(QWidget):
    clicked = Signal(object)
    double_clicked = Signal(object)
    """Both signals carry the blip's guid."""

    def __init__(self, world: WorldView) -> None:
        super().__init__()
        self._world = world
        self.blips: list[Blip] = []
        self._here: Pose | None = None
        self._selection: int | None = None
        self._pointer: QPointF | None = None
        self._background = QPixmap()
        self.setMouseTracking(True)
        self.setMinimumSize(120, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Radar")

    def sizeHint(self) -> QSize:
        return QSize(200, 200)

    @property
    def coordinates(self) -> str:
        return (map_label(self._here) or "Indoors") if self._here else ""

    @property
    def hovered(self) -> Blip | None:
        return self.blip_at(self._pointer) if self._pointer else None

    def show_blips(self, blips: list[Blip]) -> None:
        latest = blips, self._world.pose(self._world.player), self._world.selection
        if latest != (self.blips, self._here, self._selection):
            self.blips, self._here, self._selection = latest
            self.update()

    def position_of(self, right: float, up: float) -> QPointF:
        radius = min(self.width(), self.height()) / 2 - 1 - _RIM
        return QPointF(self.width() / 2 + right * radius, self.height() / 2 - up * radius)

    def blip_at(self, point: QPointF) -> Blip | None:
        def distance(blip: Blip) -> float:
            return math.hypot(*(self.position_of(blip.right, blip.up) - point).toTuple())

        nearest = min(self.blips, key=distance, default=None)
        return nearest if nearest and distance(nearest) <= _CLICK_RADIUS else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._set_pointer(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._set_pointer(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if blip := self.blip_at(event.position()):
            self.clicked.emit(blip.guid)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (blip := self.blip_at(event.position())):
            self.double_clicked.emit(blip.guid)

    def _set_pointer(self, pointer: QPointF | None) -> None:
        before, self._pointer = self.hovered, pointer
        if self.hovered != before:
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        size, scale = min(self.width(), self.height()), self.devicePixelRatioF()
        if self._background.width() != round(size * scale):
            self._background = _background(size, scale)
        with QPainter(self) as painter:
            painter.drawPixmap(QPointF((self.width() - size) / 2, (self.height() - size) / 2), self._background)
            if self._here:
                self._paint_compass(painter, self._here, size)
            x, y, radius = (self.width() - _BLIP_SIZE) / 2, (self.height() - _BLIP_SIZE) / 2, size / 2 - 1 - _RIM
            for blip in self.blips:
                left, top = round(x + blip.right * radius), round(y - blip.up * radius)
                painter.drawPixmap(left, top, _sprite(blip.shape, blip.color, blip.dim, scale))
                if blip.guid == self._selection:
                    painter.setPen(QColor(*blip.color))
                    painter.drawRect(left - 2, top - 2, _BLIP_SIZE + 3, _BLIP_SIZE + 3)
            if hovered := self.hovered:
                self._paint_name(painter, hovered)

    def _paint_compass(self, painter: QPainter, here: Pose, size: int) -> None:
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * 0.85)
        painter.setFont(font)
        painter.setPen(color_of(Tone.MUTED))
        bottom = Qt.AlignmentFlag.AlignBottom
        painter.drawText(self.rect(), bottom | Qt.AlignmentFlag.AlignLeft, self.coordinates.replace(", ", "\n"))
        painter.drawText(self.rect(), bottom | Qt.AlignmentFlag.AlignRight, f"{radar_range(here.cell):.0f} m")
        font.setBold(True)
        painter.setFont(font)
        radius = size / 2 - 1 - _RIM / 2
        for quarter, letter in enumerate("NESW"):
            angle = math.radians(90 * quarter - here.heading)
            x, y = self.width() / 2 + radius * math.sin(angle), self.height() / 2 - radius * math.cos(angle)
            painter.setPen(QColor("#f0c070" if letter == "N" else "#c4cad4"))
            painter.drawText(QRectF(x - 10, y - 10, 20, 20), _CENTRE, letter)

    def _paint_name(self, painter: QPainter, blip: Blip) -> None:
        entity, metrics = self._world.entities.get(blip.guid), self.fontMetrics()
        name = " ".join(entity.name.split()) if entity else ""
        name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, self.width() - 12)
        label_rect = QRectF(0, 0, metrics.horizontalAdvance(name) + 10, metrics.height() + 2)
        label_rect.moveCenter(self.position_of(blip.right, blip.up) + QPointF(0, 18 if blip.up > 0.7 else -18))
        label_rect.moveLeft(max(0.0, min(label_rect.left(), self.width() - label_rect.width())))
        painter.fillRect(label_rect, QColor(8, 10, 14, 220))
        painter.setFont(self.font())
        painter.setPen(QColor("white"))
        painter.drawText(label_rect, _CENTRE, name)
