"""One row's story: its sentence, a small timeline, and its steps, each of which is a link to its message."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QToolButton, QToolTip, QWidget

from actors.messages.actions import ActionRow, Step
from actors.messages.interaction import Select
from actors.messages.replay import ShowMessage
from ui.bus import UiBus
from ui.theme import Tone, color_of, plain_tip, wrapping_label
from ui.widgets import hbox, style_table, vbox

_LANES = {"c2s": ("Client", Tone.ACCENT), "s2c": ("Server", Tone.LINK)}
_RADIUS, _MARGIN = 4.0, 10


class StepTimeline(QWidget):
    """The steps in time, with the client's in one lane and the server's in another."""

    step_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.steps: tuple[Step, ...] = ()
        self.current = -1
        self.setFixedHeight(2 * self.fontMetrics().height() + 8)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def spots(self) -> list[QRectF]:
        """Returns each step's shape. Steps that came together are moved apart, so that each can be seen and clicked."""
        if not self.steps:
            return []
        left = self.fontMetrics().horizontalAdvance("Server") + 2 * _MARGIN
        width, start = self.width() - _MARGIN - left, self.steps[0].time
        span = max(step.until for step in self.steps) - start or 1.0
        gap = min(2 * _RADIUS + 2, width / (2 * len(self.steps)))
        scale = (width - gap * (len(self.steps) - 1)) / span
        shapes = []
        for index, step in enumerate(self.steps):
            x, y = left + index * gap + (step.time - start) * scale, self._lane_y(step.direction)
            shapes.append(QRectF(x - _RADIUS, y - _RADIUS, (step.until - step.time) * scale + 2 * _RADIUS, 2 * _RADIUS))
        return shapes

    def _lane_y(self, direction: str) -> float:
        return self.height() * (0.27 if direction == "c2s" else 0.73)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, spots = QPainter(self), self.spots()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for direction, (title, tone) in _LANES.items() if spots else ():
            y = self._lane_y(direction)
            painter.setPen(color_of(tone))
            painter.drawText(QRectF(6, y - 10, spots[0].left(), 20), Qt.AlignmentFlag.AlignVCenter, title)
            painter.setPen(self.palette().color(self.palette().ColorGroup.Disabled, self.palette().ColorRole.Text))
            painter.drawLine(QPointF(spots[0].left(), y), QPointF(self.width() - _MARGIN + _RADIUS, y))
        for index, (step, spot) in enumerate(zip(self.steps, spots, strict=True)):
            is_current = index == self.current
            painter.setPen(self.palette().text().color() if is_current else Qt.PenStyle.NoPen)
            painter.setBrush(color_of(_LANES[step.direction][1]))
            painter.drawRoundedRect(spot.adjusted(-2, -2, 2, 2) if is_current else spot, _RADIUS + 2, _RADIUS + 2)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.steps:
            step = self.steps[self._nearest(QPointF(event.pos()))]
            QToolTip.showText(event.globalPos(), plain_tip(f"{step.name}: {step.text}"), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.steps:
            self.step_chosen.emit(self._nearest(event.position()))

    def _nearest(self, point: QPointF) -> int:
        def distance(spot: QRectF) -> float:
            return max(spot.left() - point.x(), point.x() - spot.right(), 0) + abs(spot.center().y() - point.y())

        distances = [distance(spot) for spot in self.spots()]
        return distances.index(min(distances))


class StoryView(QWidget):
    def __init__(self, bus: UiBus, label: Callable[[int], str]) -> None:
        super().__init__()
        self._bus, self._label = bus, label
        self.row: ActionRow | None = None
        self.sentence = wrapping_label()
        self.select = QToolButton()
        self.select.setText("Select")
        self.timeline, self.table = StepTimeline(), QTableWidget(0, 2)
        table = self.table
        style_table(table)
        table.setEditTriggers(table.EditTrigger.NoEditTriggers)
        table.setSelectionMode(table.SelectionMode.SingleSelection)
        table.setVerticalScrollMode(table.ScrollMode.ScrollPerPixel)
        table.setColumnWidth(0, self.fontMetrics().horizontalAdvance("AutonomousPosition") + 14)
        table.setMinimumHeight(40)
        table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        table.horizontalHeader().hide()
        table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().sectionResized.connect(table.resizeRowsToContents)
        heading = hbox((self.sentence, 1), self.select, margins=(6, 4, 4, 2), spacing=6)
        heading.setAlignment(self.select, Qt.AlignmentFlag.AlignTop)
        self.setLayout(vbox(heading, self.timeline, (table, 1), margins=0, spacing=2))

        table.cellClicked.connect(self._open_step)
        table.cellActivated.connect(self._open_step)
        self.timeline.step_chosen.connect(self._open_step)
        self.select.clicked.connect(lambda: self.row and bus.send(Select(guid=self.row.guid)))
        self.show_row(None)

    def show_row(self, row: ActionRow | None) -> None:
        if not (row and self.row and row.key == self.row.key):
            self.timeline.current = -1
            self.table.setRowCount(0)
        self.row, steps = row, row.steps if row else ()
        self.sentence.setText(row.text if row else "")
        self.select.setVisible(row is not None and row.guid is not None)
        self.select.setToolTip(plain_tip(self._label(row.guid)) if row and row.guid is not None else "")
        self.timeline.steps = steps
        self.timeline.update()
        self.table.setRowCount(len(steps))
        for at, step in enumerate(steps):
            when = QTableWidgetItem(f"{step.name}\n+{step.time - steps[0].time:.2f} s")
            when.setForeground(color_of(_LANES[step.direction][1]))
            when.setToolTip(f"{step.name}, message {step.number}")
            self.table.setItem(at, 0, when)
            self.table.setItem(at, 1, QTableWidgetItem(step.text))
        self.table.resizeRowsToContents()

    def _open_step(self, at: int) -> None:
        self.timeline.current = at
        self.timeline.update()
        self.table.selectRow(at)
        self._bus.deliver(ShowMessage(number=self.timeline.steps[at].number))
