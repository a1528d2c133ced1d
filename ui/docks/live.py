"""A base class for docks that refresh at a limited rate, and not at all while they are hidden."""

import time

from pydantic import BaseModel
from PySide6.QtCore import QElapsedTimer, QEvent, QPoint, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QDockWidget, QWidget

from ui.bus import UiBus

_HOVER_SECONDS = 2.0


class LiveDock(QDockWidget):
    def __init__(self, title: str, interval_ms: int) -> None:
        super().__init__(title)
        self.on_screen = False
        """Whether the dock is on screen. Unlike `isVisible`, this is false behind another tab."""
        self._dirty = True
        self._interval = interval_ms
        self._pointer, self._pointer_moved = QPoint(), 0.0
        self._since_refresh = QElapsedTimer()
        self._since_refresh.start()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.flush)
        self.visibilityChanged.connect(self._on_visibility_changed)

    def refresh(self) -> None:
        raise NotImplementedError

    def recolor(self) -> None:
        """Called when the theme has changed."""

    def refresh_on(self, bus: UiBus, *kinds: type[BaseModel]) -> None:
        """Schedules a refresh whenever a message of one of these types arrives."""
        for kind in kinds:
            bus.on(kind, self.refresh_soon)

    def refresh_soon(self, _: object = None) -> None:
        if not self._dirty:
            self._dirty = True
            self._schedule()

    def refresh_now(self, _: object = None) -> None:
        """Refreshes without waiting for the interval, as the user's own actions should."""
        self._dirty = True
        self.flush()

    def flush(self) -> None:
        """Runs a pending refresh now, if the dock is on screen."""
        if self._dirty and self.on_screen:
            self._dirty = False
            self._timer.stop()
            self._since_refresh.restart()
            self.refresh()

    def is_hovered(self, widget: QWidget) -> bool:
        """Returns whether the pointer has lately moved over the widget, whose rows should then hold still.

        If so, it schedules another refresh, so that the rows catch up afterwards.
        """
        if not widget.underMouse():
            return False
        if (pointer := QCursor.pos()) != self._pointer:
            self._pointer, self._pointer_moved = pointer, time.monotonic()
        if is_hovered := time.monotonic() - self._pointer_moved < _HOVER_SECONDS:
            self.refresh_soon()
        return is_hovered

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.widget():
            self.recolor()
            self.refresh_soon()

    def _on_visibility_changed(self, on_screen: bool) -> None:
        self.on_screen = on_screen
        self._schedule()

    def _schedule(self) -> None:
        if self._dirty and self.on_screen:
            self._timer.start(max(0, self._interval - self._since_refresh.elapsed()))
