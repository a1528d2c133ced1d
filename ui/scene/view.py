"""The widget in the middle of the window. It paints only when the picture has changed."""

import time
from typing import Any

from numpy.typing import ArrayLike
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget
from vispy import app

from actors.messages.game_data import GameDataKnown
from actors.messages.interaction import SelectionChanged
from actors.messages.movement import Frame
from actors.messages.replay import ReplayProgress
from actors.messages.session import WorldReset
from actors.messages.world import EntityChanged, EntityRemoved
from ui.scene.overlay import Overlay
from ui.scene.renderer import Renderer
from ui.scene.shot import Pace
from ui.scene.stage import Stage
from ui.switchboard import Switchboard
from ui.world_view import WorldView

_SHORTEST_FRAME = 1 / 60
_SHORTEST_IDLE_FRAME = 1 / 30
_IDLE_SHARE = 0.2
"""Of the time, at most, goes on drawing what only idles, such as a portal's whirl."""


class SceneView(QWidget):
    frame_drawn = Signal(float)
    """With the seconds of this thread's CPU time that went on composing and drawing it."""
    camera_changed = Signal()

    def __init__(self, board: Switchboard, world: WorldView, *, antialias: bool) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(320, 240)
        self.stage = Stage(board, world)
        config = {"samples": 4 if antialias else 0, "stencil_size": 8}
        self.canvas = app.Canvas(app="pyside6", parent=self, vsync=True, autoswap=False, config=config)
        self.canvas.events.draw.connect(self._draw)
        self.canvas.native.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.canvas.native.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.native.frameSwapped.connect(self._plan_next)
        self.renderer = Renderer(fine=antialias)
        self.shot = self.stage.shoot(0.0, (self.width(), self.height()))
        """What is on the screen."""
        self.overlay = Overlay(board, self.shot, self)
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.compose)
        self._composed_at = self._composing = 0.0
        self._world = world
        for kind in (Frame, EntityChanged, EntityRemoved, GameDataKnown, ReplayProgress, SelectionChanged, WorldReset):
            board.on(kind, lambda _: self.refresh())

    def refresh(self) -> None:
        """Asks for a new picture soon."""
        self._compose_after(_SHORTEST_FRAME)

    def fly_to(self, point: ArrayLike, cell: int | None = None) -> None:
        """Begins free flight, looking at a point of the world. Indoors, give its cell."""
        self.stage.fly_to(point, cell)
        self.camera_changed.emit()
        self.refresh()

    def fly_to_entity(self, guid: int) -> None:
        if pose := self._world.pose(guid):
            self.fly_to((pose.x, pose.y, pose.z + 1), pose.cell)

    def compose(self, *, settled: bool = False) -> None:
        """With `settled`, it first waits for all that is loading, and finishes every movement."""
        self._timer.stop()
        self._composed_at, began = time.monotonic(), time.thread_time()
        viewport = self.width(), self.height()
        before = self.shot
        self.shot = self.overlay.shot = self.stage.shoot(self._composed_at, viewport, settled=settled)
        self._composing = time.thread_time() - began
        if self.shot.looks_like(before) and not self.shot.store.pending:
            self._plan_next()
        else:
            self.canvas.update()
            self.overlay.update()

    def dispose(self) -> None:
        self._timer.stop()
        self.stage.close()
        self.canvas.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for layer in (self.canvas.native, self.overlay):
            layer.setGeometry(self.rect())
        self.compose()

    def _draw(self, _event: Any) -> None:
        scale = self.devicePixelRatioF()  # Rounded as Qt rounds its buffer; vispy's `physical_size` truncates.
        began = time.thread_time()
        with self.stage.theatre.loader.held():
            self.renderer.draw(self.shot, (int(self.width() * scale + 0.5), int(self.height() * scale + 0.5)))
            self.renderer.keep_only((self.shot.store, *self.stage.stores))
        self.frame_drawn.emit(self._composing + time.thread_time() - began)

    def _plan_next(self) -> None:
        if self.shot.pace is Pace.MOVING:
            self.refresh()
        elif self.shot.pace is Pace.IDLING:
            self._compose_after(max(_SHORTEST_IDLE_FRAME, (time.monotonic() - self._composed_at) / _IDLE_SHARE))

    def _compose_after(self, interval: float) -> None:
        milliseconds = max(0, round((self._composed_at + interval - time.monotonic()) * 1000))
        if not self._timer.isActive() or self._timer.remainingTime() > milliseconds:
            self._timer.start(milliseconds)
