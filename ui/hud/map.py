"""The map panel: the land or the floor plan around the player, with north up."""

import time
from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRect, QSize, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QToolButton, QWidget

from actors.messages.game_data import GameDataKnown
from actors.messages.movement import Frame
from physics.coordinates import LANDBLOCK_SIZE, LAST_LANDBLOCK, Pose, is_indoors, map_label
from resources.library import Library
from ui.bus import UiBus
from ui.hud.chart import BACKGROUND, SIDE, Area, draw_chart
from ui.hud.elements import ACCENT, TEXT, Align, paint_text
from ui.hud.panel import Panel, Place
from ui.hud.radar import PLAYER_ARROW
from ui.scene.indicator import blip_color
from ui.theme import Tone, plain_label
from ui.widgets import hbox
from ui.world_view import WorldView

_WORLD = (LAST_LANDBLOCK + 1) * LANDBLOCK_SIZE
_WIDTHS = (60.0, 120.0, 250.0, 750.0, 2500.0, 7500.0, _WORLD)
"""The metres across the map at each zoom. Indoors, the first three show a floor plan."""
_WIDEST_PLAN, _USUAL_ZOOM, _USUAL_INDOOR_ZOOM = 2, 2, 0
_INTERVAL_MS, _SLICE_SECONDS = 200, 0.008
_WHEEL_STEP = 120


class MapView(QWidget):
    def __init__(self, world: WorldView) -> None:
        super().__init__(accessibleName="Map", minimumSize=QSize(120, 120))
        self._world = world
        self.area: Area | None = None
        """What the picture shows. The last picture stays until the next is finished."""
        self._picture = QImage()
        self._wanted: tuple[Library | None, Area] | None = None
        self._steps: Iterator[None] = iter(())
        self._worker = QTimer(self)
        self._worker.timeout.connect(self._work)

    def sizeHint(self) -> QSize:
        return QSize(300, 300)

    def show_area(self, area: Area) -> None:
        if (wanted := (self._world.library, area)) != self._wanted:
            self._wanted, self._steps = wanted, self._draw(*wanted)
            self._worker.start()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        side = min(self.width(), self.height())
        square = QRect(0, 0, side, side)
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), BACKGROUND)
            painter.translate((self.width() - side) // 2, (self.height() - side) // 2)
            painter.setClipRect(square)
            if self.area:
                painter.drawImage(square, self._picture)
                paint_text(painter, QRect(0, 2, side, 16), "N", ACCENT, Align.AlignHCenter, 12, bold=True)
                if self._world.library is None:
                    text = "Without game data, the land is unknown"
                    paint_text(painter, QRect(0, side - 22, side, 18), text, TEXT, Align.AlignHCenter, 11)
                self._paint_bodies(painter, self.area, side)

    def _paint_bodies(self, painter: QPainter, area: Area, side: int) -> None:
        world, to_picture, here = self._world, area.to_picture(side), self._world.pose(self._world.player)
        if world.frame is None or here is None:
            return
        painter.setPen(QPen(QColor("black"), 0.7))
        if area.width <= _WIDTHS[_WIDEST_PLAN + 1]:
            for guid, (x, y, _) in zip(world.frame.guids.tolist(), world.frame.positions.tolist(), strict=True):
                if guid != world.player and (entity := world.entities.get(guid)) and entity.on_radar and entity.drawn:
                    painter.setBrush(QColor(*blip_color(entity, fellow=guid in world.fellows)))
                    painter.drawEllipse(to_picture.map(QPointF(x, y)), 3, 3)
        painter.translate(to_picture.map(QPointF(here.x, here.y)))
        painter.rotate(here.heading)
        painter.scale(1.9, 1.9)
        painter.setBrush(QColor("white"))
        painter.drawPolygon(PLAYER_ARROW)

    def _draw(self, library: Library | None, area: Area) -> Iterator[None]:
        picture = QImage(SIDE, SIDE, QImage.Format.Format_RGB32)
        picture.fill(BACKGROUND)
        if library:
            yield from draw_chart(library, area, picture)
        self.area, self._picture = area, picture
        self.update()

    def _work(self) -> None:
        deadline = time.monotonic() + _SLICE_SECONDS
        if not any(time.monotonic() > deadline for _ in self._steps):
            self._worker.stop()


class MapPanel(Panel):
    def __init__(self, bus: UiBus, world: WorldView) -> None:
        super().__init__("Map", Place.RIGHT)
        self._world = world
        self._zooms = {False: _USUAL_ZOOM, True: _USUAL_INDOOR_ZOOM}
        """The zoom outdoors and indoors."""
        self._wheel = 0
        self.map, self.scale = MapView(world), plain_label(tone=Tone.MUTED)
        self.zoom_in, self.zoom_out = QToolButton(), QToolButton()
        for button, sign, steps in ((self.zoom_in, "+", -1), (self.zoom_out, "\N{MINUS SIGN}", 1)):
            button.setText(sign)
            button.clicked.connect(lambda _=False, steps=steps: self._zoom(steps))
        self.lay_out((self.map, 1), hbox((self.scale, 1), self.zoom_out, self.zoom_in, spacing=4))
        self._timer = QTimer(self, singleShot=True, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._refresh)
        for kind in (Frame, GameDataKnown):
            bus.on(kind, lambda _: None if self.isHidden() or self._timer.isActive() else self._timer.start())

    def toggle(self) -> None:
        if self.isHidden():
            self.open()
            self._refresh()
        else:
            self.dismiss()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()
        notches = int(self._wheel / _WHEEL_STEP)
        self._wheel -= notches * _WHEEL_STEP
        self._zoom(-notches)

    def _zoom(self, steps: int) -> None:
        if here := self._world.pose(self._world.player):
            indoors = is_indoors(here.cell)
            self._zooms[indoors] = min(max(self._zooms[indoors] + steps, 0), len(_WIDTHS) - 1)
            self._refresh()

    def _refresh(self) -> None:
        if (here := self._world.pose(self._world.player)) is None:
            self.scale.setText("You are not in the world")
            return
        area = _area_around(here, self._zooms[is_indoors(here.cell)])
        self.set_title(f"Map · {map_label(here) or f'Indoors, landblock {here.cell >> 16:04X}'}")
        across = f"{area.width:.0f} m" if area.width < 1000 else f"{area.width / 1000:.1f} km"
        self.scale.setText("The whole world" if area.width == _WORLD else f"{across} across")
        self.map.show_area(area)


def _area_around(here: Pose, zoom: int) -> Area:
    """The centre moves in steps, so that the picture is seldom drawn again."""
    width = _WIDTHS[zoom]
    if width == _WORLD:
        return Area(width / 2, width / 2, width)
    x, y = (round(metres / (width / 4)) * width / 4 for metres in (here.x, here.y))
    return Area(x, y, width, here.cell if is_indoors(here.cell) and zoom <= _WIDEST_PLAN else None)
