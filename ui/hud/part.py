"""The base of the HUD's parts: a small widget over the view that shows a list of elements."""

import math
from collections.abc import Iterable

from pydantic import BaseModel
from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCursor,
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QRegion,
    QTransform,
)
from PySide6.QtWidgets import QApplication, QMenu, QToolTip, QWidget

from ui.bus import UiBus
from ui.hud.elements import Callback, Element, Tile
from ui.theme import plain_tip


class HudPart(QWidget):
    """It is repainted with every frame of the scene, so it keeps a picture, drawn again only when its elements change.

    It never takes the focus, and the mouse reaches the scene wherever it has no element.
    """

    reshaped = Signal()
    moves_panels = False
    """Whether a panel that would cover this part opens to its left."""

    def __init__(self, view: QWidget, name: str) -> None:
        super().__init__(view, accessibleName=name, mouseTracking=True, acceptDrops=True)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()
        self.elements: list[Element] = []
        self.scale = 1.0
        """The size of one unit of the elements' rectangles, in the widget's pixels."""
        self.is_dragged_over = False
        self._is_wanted = True
        self._picture: QPixmap | None = None
        self._hovered: Element | None = None
        self._pressed_at: QPointF | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.refresh)

    def compose(self) -> Iterable[Element]:
        """Returns what to show, from back to front. With nothing, the part is hidden."""
        raise NotImplementedError

    def refresh_on(self, bus: UiBus, *kinds: type[BaseModel], within: float = 0.0) -> None:
        for kind in kinds:
            bus.on(kind, lambda _: self.refresh_within(within))

    def refresh_within(self, seconds: float) -> None:
        milliseconds = math.ceil(seconds * 1000)
        if not self._timer.isActive() or self._timer.remainingTime() > milliseconds:
            self._timer.start(milliseconds)

    def refresh(self) -> None:
        self._timer.stop()
        before, self.elements = self.elements, list(self.compose()) if self._is_wanted else []
        if self.elements != before:
            self._redraw()
            if [each.rect for each in self.elements] != [each.rect for each in before]:
                self._reshape()

    def set_wanted(self, wanted: bool) -> None:
        self._is_wanted = wanted
        self.refresh()

    def set_scale(self, scale: float) -> None:
        if scale != self.scale:
            self.scale = scale
            self._redraw()
            self._reshape()

    def element_at(self, point: QPointF | QPoint, having: str) -> Element | None:
        """Returns the frontmost element at a point of the widget that has this attribute set, such as `clicked`."""
        unscaled = (QPointF(point) / self.scale).toPoint()
        return next(
            (each for each in self.elements[::-1] if getattr(each, having) and each.rect.contains(unscaled)), None
        )

    def show_menu(self, entries: dict[str, Callback]) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for title, callback in entries.items():
            menu.addAction(title, callback)
        menu.popup(QCursor.pos())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None or self._picture.devicePixelRatio() != self.devicePixelRatioF():
            self._picture = self._draw()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            element = self.element_at(event.pos(), "tip")
            QToolTip.showText(event.globalPos(), plain_tip(element.tip) if element else "", self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignores the second click, so that a double click drinks one potion."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self.element_at(event.position(), "clicked"))
        start, is_held = self._pressed_at, event.buttons() & Qt.MouseButton.LeftButton
        if start and is_held and (event.position() - start).manhattanLength() >= QApplication.startDragDistance():
            self._start_drag(self.element_at(start, "dragged"))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, self._pressed_at = self._pressed_at, None
        effect = {Qt.MouseButton.LeftButton: "clicked", Qt.MouseButton.RightButton: "right_clicked"}.get(event.button())
        element = self.element_at(start, effect) if start and effect else None
        if element and effect and element is self.element_at(event.position(), effect):
            getattr(element, effect)()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Takes every drag, so that an item let go between two slots does not fall to the ground behind them."""
        event.accept()
        self._set_dragged_over(True)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._hover(self.element_at(event.position(), "dropped"))

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._set_dragged_over(False)

    def dropEvent(self, event: QDropEvent) -> None:
        if (element := self.element_at(event.position(), "dropped")) and element.dropped:
            element.dropped(event)
        self._set_dragged_over(False)

    def _set_dragged_over(self, is_over: bool) -> None:
        self.is_dragged_over = is_over
        self._hover(None)
        self.refresh_within(0)

    def _start_drag(self, element: Element | None) -> None:
        if isinstance(element, Tile) and element.dragged:
            self._pressed_at = None
            drag = QDrag(self)
            drag.setMimeData(element.dragged())
            drag.setPixmap(element.icon or QPixmap())
            drag.exec(Qt.DropAction.MoveAction)

    def _hover(self, element: Element | None) -> None:
        if element != self._hovered:
            self._hovered = element
            self._redraw()

    def _redraw(self) -> None:
        self._picture = None
        self.update()

    def _draw(self) -> QPixmap:
        picture = blank_picture(self.size(), self.devicePixelRatioF())
        with QPainter(picture) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(self.scale, self.scale)
            for element in self.elements:
                element.paint(painter, hovered=self._hovered is not None and element.rect == self._hovered.rect)
        return picture

    def _reshape(self) -> None:
        outline = QRegion()
        for element in self.elements:
            outline = outline.united(element.outline)
        outline = QTransform.fromScale(self.scale, self.scale).map(outline)
        self.resize(outline.boundingRect().right() + 1, outline.boundingRect().bottom() + 1)
        self.setMask(outline)
        self.setVisible(bool(self.elements))
        self.reshaped.emit()


def blank_picture(size: QSize, pixel_ratio: float) -> QPixmap:
    picture = QPixmap(math.ceil(size.width() * pixel_ratio), math.ceil(size.height() * pixel_ratio))
    picture.setDevicePixelRatio(pixel_ratio)
    picture.fill(Qt.GlobalColor.transparent)
    return picture
