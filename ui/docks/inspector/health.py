"""The Network dock: plots of the link's quality, the frame time and the actors' queues."""

import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout

from actors.messages.inspector import QueuesMeasured
from actors.messages.replay import ReplayOpened, ReplayProgress
from actors.messages.session import LinkMeasured, Traffic, WorldReset
from protocol.messages.movement import AutonomousPosition
from ui.bus import UiBus
from ui.docks.inspector.plot import SPAN, Plot
from ui.docks.live import LiveDock
from ui.theme import Tone
from ui.widgets import scrolling

_REFRESH_MS = 1000
_PLOT_WIDTH = 170
_NOT_YET = "Not measured yet"
_NOT_REPLAYED = "A replay has messages, not the link"


class HealthDock(LiveDock):
    """Collects samples even while it is hidden, so that a hitch can be looked at afterwards."""

    def __init__(self, bus: UiBus) -> None:
        super().__init__("Network", _REFRESH_MS)
        self.setObjectName("Health")  # Its name in saved layouts and keys.
        self.round_trip = Plot("Round trip", "ms", 50, Tone.LINK, "The time that the server takes to echo a packet")
        self.loss = Plot("Loss", "%", 5, Tone.BAD, "Of the packets since the last echo, those asked for again")
        self.resends = Plot("Resends", "/s", 2, Tone.WARNING, "Packets that either side asked for again")
        self.heartbeat = Plot("Heartbeat", "Hz", 10, Tone.GOOD, "Position reports sent")
        self.messages = Plot("Messages", "/s", 20, Tone.GOOD, "In both directions")
        self.frame_time = Plot("Frame time", "ms", 10, Tone.ACCENT, "Python's time on the slowest picture of a second")
        self.queues: dict[str, Plot] = {}
        self._link_plots = (self.round_trip, self.loss, self.resends)
        self._plots = [*self._link_plots, self.heartbeat, self.messages, self.frame_time]
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self._grid.setContentsMargins(4, 4, 4, 4)
        self._columns = 0
        scroll = scrolling(self._grid)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(scroll)
        self._frame_second, self._slowest = 0, 0.0
        self._reset()

        bus.on(WorldReset, lambda _: self._reset())
        bus.on(LinkMeasured, self._on_link_measured)
        bus.on(QueuesMeasured, self._on_queues_measured)
        bus.on(Traffic, self._on_traffic)
        bus.on(ReplayOpened, self._on_replay_opened)
        bus.on(ReplayProgress, lambda progress: self._count_up_to(int(progress.time)))

    def on_frame_drawn(self, seconds: float) -> None:
        second = int(time.monotonic())
        if second != self._frame_second:
            if self._slowest:
                self.frame_time.add(self._frame_second, 1000 * self._slowest)
                self.refresh_soon()
            self._frame_second, self._slowest = second, 0.0
        self._slowest = max(self._slowest, seconds)

    def refresh(self) -> None:
        self._arrange()
        for plot in (*self._plots, *self.queues.values()):
            plot.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        plots, columns = [*self._plots, *self.queues.values()], max(1, self.width() // _PLOT_WIDTH)
        if (columns, len(plots)) != (self._columns, self._grid.count()):
            self._columns = columns
            for at, plot in enumerate(plots):
                self._grid.removeWidget(plot)
                self._grid.addWidget(plot, *divmod(at, columns))

    def _reset(self) -> None:
        for plot in self.queues.values():
            self._grid.removeWidget(plot)
            plot.hide()
            plot.deleteLater()
        self.queues.clear()
        for plot in self._plots:
            plot.placeholder = _NOT_YET
            if plot is not self.frame_time:
                plot.samples.clear()
        self._last_link: tuple[float, LinkMeasured] | None = None
        self._second: int | None = None
        self._message_count = self._report_count = 0
        self.refresh_soon()

    def _on_replay_opened(self, _: ReplayOpened) -> None:
        for plot in self._link_plots:
            plot.placeholder = _NOT_REPLAYED
        self.refresh_soon()

    def _on_link_measured(self, link: LinkMeasured) -> None:
        now = time.monotonic()
        self.round_trip.add(now, 1000 * link.round_trip)
        if self._last_link:
            then, last = self._last_link
            lost = link.resent + link.resends_asked - last.resent - last.resends_asked
            packets = link.sent + link.received - last.sent - last.received
            self.loss.add(now, 100 * lost / max(packets, lost, 1))
            self.resends.add(now, lost / max(now - then, 1.0))
        self._last_link = now, link
        self.refresh_soon()

    def _on_queues_measured(self, measured: QueuesMeasured) -> None:
        for name, depth in measured.depths.items():
            if name not in self.queues:
                tip = f"The most messages that waited at once for {name}"
                self.queues[name] = Plot(f"{name} queue", "", 10, Tone.MUTED, tip)
            self.queues[name].add(time.monotonic(), depth)
        self.refresh_soon()

    def _on_traffic(self, traffic: Traffic) -> None:
        self._count_up_to(int(traffic.time))
        self._message_count += 1
        self._report_count += type(traffic.message) is AutonomousPosition

    def _count_up_to(self, second: int) -> None:
        if self._second is None:
            self._second = second
        if second > self._second:
            for plot, count in ((self.heartbeat, self._report_count), (self.messages, self._message_count)):
                plot.add(self._second, count)
                for silent in range(max(self._second + 1, second - int(SPAN)), second):
                    plot.add(silent, 0)
            self._second, self._message_count, self._report_count = second, 0, 0
            self.refresh_soon()
