"""The status bar: the connection's state, the player's location and the round trip time."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QStatusBar, QWidget

from actors.messages.game_data import GameDataKnown
from actors.messages.movement import Frame
from actors.messages.proxy import AwaitingTraffic
from actors.messages.replay import ReplayProgress
from actors.messages.session import LinkMeasured, LinkStalled, Phase, PhaseChanged, WorldReset
from actors.messages.shell import PreparingSandbox, Stopped
from physics.coordinates import Pose, map_label, to_wire
from protocol.messages.login import ServerName
from ui.bus import UiBus
from ui.theme import Tone, plain_label
from ui.world_view import WorldView

_MAX_SERVER_NAME = 40
_PREPARING = "Preparing the village. The first time, that takes a few seconds"


class _Row(QWidget):
    """A row of labels whose layout is on an inner widget, so that a new text does not lay out the whole window."""

    def __init__(self, *labels: QLabel) -> None:
        super().__init__()
        self._inner = QWidget(self)
        row = QHBoxLayout(self._inner)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(6)
        for label in labels:
            label.setMinimumWidth(1)  # So that it gives way in a narrow window.
            row.addWidget(label, stretch=label is labels[0])

    def sizeHint(self) -> QSize:
        return QSize(0, self._inner.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._inner.resize(event.size())


class StatusBar(QStatusBar):
    def __init__(self, bus: UiBus, world: WorldView) -> None:
        super().__init__(sizeGripEnabled=False)
        self._world = world
        self._phase: str = Phase.CONNECTING
        self._server = ""
        self.connection = plain_label(self._phase)
        self.no_scenery = plain_label("No game data: terrain and walls are unknown", Tone.WARNING)
        self.stalled = plain_label("The server is not answering", Tone.BAD)
        self.location = plain_label()
        self.round_trip = plain_label()
        self.addPermanentWidget(_Row(self.connection, self.stalled, self.no_scenery, self.location, self.round_trip), 1)
        self._reset()

        bus.on(PhaseChanged, lambda message: self._show_connection(message.phase, self._server))
        bus.on(PreparingSandbox, lambda _: self.connection.setText(_PREPARING))
        bus.on(AwaitingTraffic, lambda _: self.connection.setText("Waiting for a client"))
        bus.on(ReplayProgress, self._show_replay)
        bus.on(Stopped, lambda _: self._show_connection(Phase.CLOSED, self._server))
        bus.on(ServerName, lambda message: self._show_connection(self._phase, message.name[:_MAX_SERVER_NAME]))
        bus.on(LinkMeasured, lambda message: self.round_trip.setText(f"Round trip {message.round_trip * 1000:.0f} ms"))
        bus.on(LinkStalled, lambda message: self._show_stall(message.stalled))
        bus.on(WorldReset, lambda _: self._reset())
        for kind in (Frame, GameDataKnown):
            bus.on(kind, lambda _: self._show_location())

    def _reset(self) -> None:
        self._show_connection(self._phase, "")
        self._show_stall(False)
        self.no_scenery.hide()
        for label in (self.location, self.round_trip):
            label.clear()

    def _show_connection(self, phase: str, server: str) -> None:
        self._phase, self._server = phase, " ".join(server.split())
        self.connection.setText(f"{phase} · {self._server}" if server else phase)
        if phase is Phase.CLOSED:
            self._show_stall(False)
            self.round_trip.clear()

    def _show_replay(self, progress: ReplayProgress) -> None:
        self._show_connection("Watching" if progress.following else Phase.REPLAYING, self._server)

    def _show_stall(self, stalled: bool) -> None:
        self.stalled.setVisible(stalled)
        self.round_trip.setVisible(not stalled)

    def _show_location(self) -> None:
        pose = self._world.pose(self._world.player)
        self.location.setText(_location_text(pose) if pose else "")
        self.no_scenery.setVisible(self._world.library is None)


def _location_text(pose: Pose) -> str:
    x, y, z = to_wire(pose).origin
    return f"{map_label(pose) or 'Indoors'}   0x{pose.cell:08X}   [{x:.2f} {y:.2f} {z:.2f}]"
