"""The mouse over the scene: the left button picks, the others orbit, and the wheel zooms."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

from actors.messages.interaction import Click
from ui.scene.view import SceneView
from ui.switchboard import Send

_ORBITING = Qt.MouseButton.RightButton | Qt.MouseButton.MiddleButton
_DEGREES_PER_PIXEL = 0.3
_NOTCH = 120


class Mouse(QObject):
    def __init__(self, view: SceneView, send: Send) -> None:
        super().__init__(view)
        self._view, self._send = view, send
        self._last = QPointF()
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            self._view.stage.camera.zoom(event.angleDelta().y() / _NOTCH)
            self._view.refresh()
        elif isinstance(event, QMouseEvent):
            self._point(event)
        else:
            return False
        return True

    def _point(self, event: QMouseEvent) -> None:
        at, kind = event.position(), event.type()
        moved, self._last = at - self._last, at
        if kind == QEvent.Type.MouseMove:
            if event.buttons() & _ORBITING:
                self._view.stage.camera.orbit(moved.x() * _DEGREES_PER_PIXEL, moved.y() * _DEGREES_PER_PIXEL)
                self._view.refresh()
        elif event.button() == Qt.MouseButton.LeftButton and kind != QEvent.Type.MouseButtonRelease:
            ray = self._view.shot.ray((at.x(), at.y()))
            if not ray.is_zero:
                self._send(Click(ray=ray, double=kind == QEvent.Type.MouseButtonDblClick))
