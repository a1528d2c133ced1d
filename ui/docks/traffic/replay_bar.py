"""The toolbar that controls a replay. It is visible only during one."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QToolBar

from actors.messages.replay import (
    CapturedConnection,
    ChooseConnection,
    FollowLive,
    ReplayOpened,
    ReplayProgress,
    Seek,
    SetPlaying,
    SetSpeed,
    StepMessages,
)
from actors.messages.session import Phase, PhaseChanged
from protocol.capture.log import MessageLog
from ui.bus import UiBus
from ui.docks.traffic.timeline import Timeline, clock_text
from ui.theme import Tone, color_of, fixed_font, plain_label

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0)


class StretchTimeline(Timeline):
    """A timeline that also shows the stretch that is to be saved."""

    def __init__(self) -> None:
        super().__init__()
        self.clear_stretch()

    @property
    def stretch(self) -> tuple[float, float]:
        return self.start if self._from is None else self._from, self.end if self._to is None else self._to

    def clear_stretch(self) -> None:
        self._from: float | None = None
        self._to: float | None = None

    def start_stretch(self) -> None:
        self._from, self._to = self.time, self._to if self.time < self.stretch[1] else None
        self.update()

    def end_stretch(self) -> None:
        self._from, self._to = self._from if self.time > self.stretch[0] else None, self.time
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (self._from, self._to) != (None, None):
            left, right = map(self.x_of, self.stretch)
            color = color_of(Tone.ACCENT)
            with QPainter(self) as painter:
                for x in (left, right):
                    painter.fillRect(QRectF(x - 1, 2, 2, self.height() - 2), color)
                painter.setOpacity(0.25)
                painter.fillRect(QRectF(left, 2, right - left, self.height() - 2), color)
        super().paintEvent(event)


class ReplayBar(QToolBar):
    def __init__(self, bus: UiBus) -> None:
        super().__init__("Replay", movable=False)
        self.setObjectName("Replay")
        self.toggleViewAction().setVisible(False)
        send, self._is_playing, self.is_open = bus.send, False, False
        self.is_live = False
        self.back = self._add("◀ Step", "One message back", "Ctrl+Left")
        self.play = self._add("Play", "Play or pause", "Ctrl+P")
        self.forward = self._add("Step ▶", "One message on", "Ctrl+Right")
        self.live = self._add("● Live", "Show the newest moment, and follow it", "Ctrl+End")
        self.live.setCheckable(True)
        self.live.setVisible(False)
        self.speed, self.connections, self.clock = QComboBox(), QComboBox(), plain_label()
        self.timeline = StretchTimeline()
        self._log: MessageLog | None = None
        self.speed.addItems([f"{speed:g}\N{MULTIPLICATION SIGN}" for speed in SPEEDS])
        self.speed.setToolTip("Speed")
        self.connections.setToolTip("The capture holds several connections")
        self.connections.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.clock.setFont(fixed_font())
        self.clock.setContentsMargins(4, 0, 8, 0)
        if button := self.widgetForAction(self.play):
            button.setMinimumWidth(self.fontMetrics().horizontalAdvance("Pause") + 24)
        for widget in (self.speed, self.timeline, self.clock):
            self.addWidget(widget)
        self._choice = self.addWidget(self.connections)
        self.addSeparator()
        self.start_stretch = self._add("[ From", "Start the stretch to save here", "Ctrl+[")
        self.end_stretch = self._add("To ]", "End the stretch to save here", "Ctrl+]")
        self.save = self.addAction("Save…")
        self.save.setToolTip("Save the stretch as a capture of its own")

        self.back.triggered.connect(lambda: send(StepMessages(count=-1)))
        self.forward.triggered.connect(lambda: send(StepMessages(count=1)))
        self.play.triggered.connect(lambda: send(SetPlaying(playing=not self._is_playing)))
        self.live.triggered.connect(lambda: send(FollowLive()))
        self.start_stretch.triggered.connect(self.timeline.start_stretch)
        self.end_stretch.triggered.connect(self.timeline.end_stretch)
        self.speed.activated.connect(lambda index: send(SetSpeed(speed=SPEEDS[index])))
        self.connections.activated.connect(lambda index: send(ChooseConnection(connection=index)))
        self.timeline.seek_requested.connect(lambda time: send(Seek(time=time)))
        bus.on(ReplayOpened, self._open)
        bus.on(ReplayProgress, self._show_progress)
        bus.on(PhaseChanged, lambda message: self._set_open(self.is_open and message.phase is Phase.REPLAYING))
        self._set_open(False)

    def setVisible(self, visible: bool) -> None:
        """Ignores `visible`, so that restoring a saved layout cannot show or hide the bar."""
        super().setVisible(self.is_open)

    def _set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self._log = self._log if is_open else None
        self.setVisible(is_open)

    def _add(self, title: str, tip: str, keys: str) -> QAction:
        action = self.addAction(title)
        action.setShortcut(QKeySequence(keys))
        action.setToolTip(f"{tip} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        return action

    def _open(self, opened: ReplayOpened) -> None:
        if opened.log is not self._log:
            self._log = opened.log
            self.timeline.clear_stretch()
        self.timeline.markers, self.timeline.start = opened.markers, opened.connections[opened.connection].start
        if self.connections.count() > len(opened.connections):
            self.connections.clear()
        for index, connection in enumerate(opened.connections):
            if index == self.connections.count():
                self.connections.addItem("")
            self.connections.setItemText(index, _title(index, connection))
        if not self.connections.view().isVisible():  # In a live capture, this would undo the user's choice.
            self.connections.setCurrentIndex(opened.connection)
        self._choice.setVisible(len(opened.connections) > 1)
        self._set_open(True)

    def _show_progress(self, progress: ReplayProgress) -> None:
        self._is_playing = progress.playing
        self.play.setText("Pause" if progress.playing else "Play")
        self.is_live = progress.live
        self.live.setVisible(progress.live)
        self.live.setChecked(progress.following)
        if progress.speed in SPEEDS:
            self.speed.setCurrentIndex(SPEEDS.index(progress.speed))
        timeline, end = self.timeline, clock_text(progress.end)
        timeline.end, timeline.indexed = progress.end, progress.indexed
        if not timeline.isSliderDown():
            timeline.time = progress.time if progress.seeking is None else progress.seeking
        timeline.update()
        is_waiting = progress.seeking is not None and progress.seeking > progress.indexed
        self.clock.setText(f"{'Indexing' if is_waiting else clock_text(timeline.time):>{len(end)}} / {end}")


def _title(index: int, connection: CapturedConnection) -> str:
    name = " ".join(connection.character.split())[:30] or f"Connection {index + 1}"
    return f"{name}: {connection.messages:,} messages from {clock_text(connection.start)}"
