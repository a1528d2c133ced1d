"""Mouse input on the 3D view: left click selects, right click examines, right or middle drag orbits, wheel zooms."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

from actors.messages.interaction import Click
from ui.bus import Send
from ui.scene.view import SceneView

_ORBITING = Qt.MouseButton.RightButton | Qt.MouseButton.MiddleButton
_DEGREES_PER_PIXEL = 0.3
_WHEEL_STEP = 120
_CLICK_SLOP = 5
"""How many pixels the pointer may move during a click before it counts as a drag."""


class Mouse(QObject):
    def __init__(self, view: SceneView, send: Send) -> None:
        super().__init__(view)
        self._view, self._send = view, send
        self._last, self._dragged = QPointF(), 0.0
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            self._view.composer.camera.zoom(event.angleDelta().y() / _WHEEL_STEP)
            self._view.camera_changed.emit()
            self._view.refresh()
        elif isinstance(event, QMouseEvent):
            self._on_mouse_event(event)
        else:
            return False
        return True

    def _on_mouse_event(self, event: QMouseEvent) -> None:
        at, kind = event.position(), event.type()
        moved, self._last = at - self._last, at
        if kind == QEvent.Type.MouseMove:
            if event.buttons() & _ORBITING:
                self._dragged += moved.manhattanLength()
                self._view.composer.camera.orbit(moved.x() * _DEGREES_PER_PIXEL, moved.y() * _DEGREES_PER_PIXEL)
                self._view.refresh()
        elif kind != QEvent.Type.MouseButtonRelease:
            self._dragged = 0.0
            if event.button() == Qt.MouseButton.LeftButton:
                self._click(at, double=kind == QEvent.Type.MouseButtonDblClick)
        elif event.button() == Qt.MouseButton.RightButton and self._dragged <= _CLICK_SLOP:
            self._click(at, examine=True)

    def _click(self, at: QPointF, *, double: bool = False, examine: bool = False) -> None:
        ray = self._view.last_frame.ray((at.x(), at.y()))
        if not ray.is_zero:
            self._send(Click(ray=ray, double=double, examine=examine, name_plate=self._view.overlay.named_at(at)))
