"""The widget in the middle of the window. It paints only when the picture has changed."""

import time
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget
from vispy import app

from actors.messages.interaction import SelectionChanged
from actors.messages.movement import Frame
from actors.messages.world import EntityChanged, EntityRemoved, SceneryKnown
from ui.scene.overlay import Overlay
from ui.scene.renderer import Renderer
from ui.scene.shot import Pace
from ui.scene.stage import Stage
from ui.switchboard import Switchboard
from ui.world_view import WorldView

_SHORTEST_FRAME = 1 / 60
_SHORTEST_IDLE_FRAME = 1 / 20
_IDLE_SHARE = 0.2
"""Of the time, at most, goes on drawing what only idles, such as a portal's whirl."""


class SceneView(QWidget):
    def __init__(self, board: Switchboard, world: WorldView, *, antialias: bool) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(320, 240)
        self.stage = Stage(board, world)
        config = {"samples": 4 if antialias else 0}
        self.canvas = app.Canvas(app="pyside6", parent=self, vsync=True, autoswap=False, config=config)
        self.canvas.events.draw.connect(self._draw)
        self.canvas.native.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.canvas.native.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.native.frameSwapped.connect(self._plan_next)
        self.renderer = Renderer()
        self.shot = self.stage.shoot(0.0, (self.width(), self.height()))
        """What is on the screen."""
        self.overlay = Overlay(board, self.shot, self)
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.compose)
        self._composed_at = 0.0
        for kind in (Frame, EntityChanged, EntityRemoved, SceneryKnown, SelectionChanged):
            board.on(kind, lambda _: self.refresh())

    def refresh(self) -> None:
        """Asks for a new picture soon."""
        self._compose_after(_SHORTEST_FRAME)

    def compose(self, *, settled: bool = False) -> None:
        self._timer.stop()
        self._composed_at = time.monotonic()
        viewport = self.width(), self.height()
        before = self.shot
        self.shot = self.overlay.shot = self.stage.shoot(self._composed_at, viewport, settled=settled)
        if self.shot.looks_like(before):
            self._plan_next()
        else:
            self.canvas.update()
            self.overlay.update()

    def dispose(self) -> None:
        self._timer.stop()
        self.canvas.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for layer in (self.canvas.native, self.overlay):
            layer.setGeometry(self.rect())
        self.compose()

    def _draw(self, _event: Any) -> None:
        scale = self.devicePixelRatioF()  # Rounded as Qt rounds its buffer; vispy's `physical_size` truncates.
        self.renderer.draw(self.shot, (int(self.width() * scale + 0.5), int(self.height() * scale + 0.5)))
        self.canvas.context.flush_commands()

    def _plan_next(self) -> None:
        if self.shot.pace is Pace.MOVING:
            self.refresh()
        elif self.shot.pace is Pace.IDLING:
            self._compose_after(max(_SHORTEST_IDLE_FRAME, (time.monotonic() - self._composed_at) / _IDLE_SHARE))

    def _compose_after(self, interval: float) -> None:
        milliseconds = max(0, round((self._composed_at + interval - time.monotonic()) * 1000))
        if not self._timer.isActive() or self._timer.remainingTime() > milliseconds:
            self._timer.start(milliseconds)
