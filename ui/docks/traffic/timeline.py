"""The replay's timeline: the playhead, the markers, the problems, and the indexed part in which seeking is quick."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy, QToolTip

from actors.messages.actions import ProblemMark
from actors.messages.replay import Marker
from ui.theme import Tone, color_of, plain_tip

_MARGIN = 9
_SNAP = 5
"""A click within this many pixels of a marker or a problem snaps to it."""
_KEY_SECONDS: dict[int, float] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_PageUp: -10,
    Qt.Key.Key_PageDown: 10,
    Qt.Key.Key_Home: -float("inf"),
    Qt.Key.Key_End: float("inf"),
}


def clock_text(seconds: float) -> str:
    minutes, tenths = divmod(round(max(seconds, 0) * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{tenths / 10:04.1f}" if hours else f"{minutes}:{tenths / 10:04.1f}"


class Timeline(QAbstractSlider):
    seek_requested = Signal(float)
    problem_chosen = Signal(int)
    """The key of the row whose mark was clicked."""

    def __init__(self) -> None:
        super().__init__(orientation=Qt.Orientation.Horizontal)
        self.setAccessibleName("Timeline")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.start = self.end = self.indexed = self.time = 0.0
        self.markers: tuple[Marker, ...] = ()
        self.problems: tuple[ProblemMark, ...] = ()

    def mark_problems(self, problems: tuple[ProblemMark, ...]) -> None:
        self.problems = problems
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, 26)

    def x_of(self, time: float) -> float:
        share = min(max((time - self.start) / (self.end - self.start), 0), 1) if self.end > self.start else 0
        return _MARGIN + share * (self.width() - 2 * _MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, palette, middle = QPainter(self), self.palette(), self.height() * 0.62
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for until, brush in (
            (self.end, palette.button()),
            (self.indexed, palette.brush(palette.ColorGroup.Disabled, palette.ColorRole.Text)),
            (self.time, palette.highlight()),
        ):
            painter.setBrush(brush)
            painter.drawRoundedRect(QRectF(_MARGIN, middle - 2.5, self.x_of(until) - _MARGIN, 5), 2.5, 2.5)
        painter.setBrush(color_of(Tone.LINK))
        for x in {round(self.x_of(marker.time)) for marker in self.markers}:
            painter.drawPolygon([QPointF(x - 5, middle - 13), QPointF(x + 5, middle - 13), QPointF(x, middle - 4)])
        painter.setBrush(color_of(Tone.BAD))
        for x in {round(self.x_of(problem.time)) for problem in self.problems}:
            painter.drawRoundedRect(QRectF(x - 1.5, middle - 9, 3, 18), 1.5, 1.5)
        painter.setBrush(color_of(Tone.ACCENT))
        painter.drawEllipse(QPointF(self.x_of(self.time), middle), 6, 6)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            time, text, *_ = self._moment_at(event.x())
            QToolTip.showText(event.globalPos(), plain_tip(f"{clock_text(time)}  {text[:300]}"), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)
        if isinstance(moment := self._moment_at(event.position().x()), ProblemMark):
            self.problem_chosen.emit(moment.key)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._seek(self._moment_at(event.position().x()).time)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._seek(self.time + event.angleDelta().y() / 120)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEY_SECONDS:
            self._seek(self.time + _KEY_SECONDS[event.key()])

    def _moment_at(self, x: float) -> Marker | ProblemMark:
        marks: tuple[Marker | ProblemMark, ...] = (*self.markers, *self.problems)
        nearest = min(marks, key=lambda marker: abs(self.x_of(marker.time) - x), default=None)
        if nearest and abs(self.x_of(nearest.time) - x) <= _SNAP:
            return nearest
        return Marker(self.start + (x - _MARGIN) / (self.width() - 2 * _MARGIN) * (self.end - self.start), "")

    def _seek(self, time: float) -> None:
        self.time = min(max(time, self.start), self.end)
        self.update()
        self.seek_requested.emit(self.time)
