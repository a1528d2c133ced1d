"""The 3D view's widget, in the middle of the window. It paints only when the picture has changed."""

import time
from typing import Any

from numpy.typing import ArrayLike
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget
from vispy import app

from actors.messages.effects import ScriptPlayed
from actors.messages.game_data import GameDataKnown
from actors.messages.interaction import SelectionChanged
from actors.messages.movement import Frame
from actors.messages.replay import ReplayProgress
from actors.messages.session import ServerTime, WorldReset
from actors.messages.world import EntityChanged, EntityRemoved
from ui.bus import UiBus
from ui.scene.composer import SceneComposer
from ui.scene.gpu.renderer import Renderer
from ui.scene.overlay import Overlay
from ui.scene.render_frame import Pace
from ui.world_view import WorldView

_SHORTEST_FRAME = 1 / 60
_SHORTEST_IDLE_FRAME = 1 / 30
_IDLE_SHARE = 0.25
"""The largest fraction of time spent on drawing idle animation, such as a portal's whirl."""
_DPI = 96
"""An unused value for the canvas. Without one, vispy runs other programs to find the screen's DPI."""
_CHANGES = (
    Frame, EntityChanged, EntityRemoved, GameDataKnown, ReplayProgress, ScriptPlayed, SelectionChanged, ServerTime,
    WorldReset,
)  # fmt: skip
"""The messages that may change the picture."""


class SceneView(QWidget):
    frame_drawn = Signal(float)
    """Emitted after each frame, with the seconds of this thread's CPU time spent composing and drawing it."""
    camera_changed = Signal()

    def __init__(self, bus: UiBus, world: WorldView, *, antialias: bool, with_landscape: bool = True) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(320, 240)
        self.composer = SceneComposer(bus, world, with_landscape=with_landscape)
        config = {"samples": 4 if antialias else 0, "stencil_size": 8}
        self.canvas = app.Canvas(app="pyside6", parent=self, vsync=True, autoswap=False, config=config, dpi=_DPI)
        self.canvas.events.draw.connect(self._on_draw)
        self.canvas.native.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.canvas.native.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.native.frameSwapped.connect(self._on_swapped)
        self.renderer = Renderer(high_quality=antialias)
        self.last_frame = self.composer.compose(0.0, (self.width(), self.height()))
        """The latest composed frame."""
        self._painted = self.last_frame
        self.overlay = Overlay(bus, self.last_frame, self)
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.compose)
        self._composed_at = self._composing = self._idle_until = 0.0
        self._drawing_since: float | None = None
        for kind in _CHANGES:
            bus.on(kind, lambda _: self.refresh())

    def refresh(self) -> None:
        """Schedules a new frame."""
        self._compose_after(_SHORTEST_FRAME)

    def fly_to(self, point: ArrayLike, cell: int | None = None, heading: float | None = None) -> None:
        """Begins free flight, looking at a point, along `heading` if given. Indoors, give its cell."""
        self.composer.fly_to(point, cell, heading)
        self.camera_changed.emit()
        self.refresh()

    def compose(self, *, settled: bool = False) -> None:
        """Composes a frame, and repaints if it changed. With `settled`, loading and movement are finished first."""
        self._timer.stop()
        self._composed_at, began = time.monotonic(), time.thread_time()
        viewport = self.width(), self.height()
        self.last_frame = self.overlay.frame = self.composer.compose(self._composed_at, viewport, settled=settled)
        self._composing = time.thread_time() - began
        frame, painted = self.last_frame, self._painted
        can_wait = frame.pace is painted.pace is Pace.IDLING and self._composed_at < self._idle_until and not settled
        same = frame.looks_like_but_for_poses(painted) if can_wait else frame.looks_like(painted)
        if same and not frame.allocator.pending:
            self._plan_next()
        else:
            self._painted = frame
            self.canvas.update()
            self.overlay.update()

    def dispose(self) -> None:
        self._timer.stop()
        self.composer.close()
        self.canvas.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for layer in (self.canvas.native, self.overlay):
            layer.setGeometry(self.rect())
        self.compose()

    def _on_draw(self, _event: Any) -> None:
        scale = self.devicePixelRatioF()  # Rounded as Qt rounds its buffer; vispy's `physical_size` truncates.
        self._drawing_since, began = time.monotonic(), time.thread_time()
        with self.composer.assets.loader.suspended():
            self.renderer.draw(self.last_frame, (int(self.width() * scale + 0.5), int(self.height() * scale + 0.5)))
            self.renderer.keep_only((self.last_frame.allocator, *self.composer.allocators))
        self.frame_drawn.emit(self._composing + time.thread_time() - began)

    def _on_swapped(self) -> None:
        if self._drawing_since is not None:  # Otherwise only another part of the window was painted.
            self._idle_until = self._drawing_since + (time.monotonic() - self._drawing_since) / _IDLE_SHARE
            self._drawing_since = None
            self._plan_next()

    def _plan_next(self) -> None:
        if self.last_frame.pace is Pace.MOVING:
            self.refresh()
        elif self.last_frame.pace is Pace.IDLING:
            self._compose_after(max(_SHORTEST_IDLE_FRAME, self._idle_until - self._composed_at))

    def _compose_after(self, interval: float) -> None:
        milliseconds = max(0, round((self._composed_at + interval - time.monotonic()) * 1000))
        if not self._timer.isActive() or self._timer.remainingTime() > milliseconds:
            self._timer.start(milliseconds)
