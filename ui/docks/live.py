"""A base class for docks that refresh at a limited rate, and not at all while they are hidden."""

import time

from pydantic import BaseModel
from PySide6.QtCore import QElapsedTimer, QEvent, QPoint, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QDockWidget, QWidget

from ui.bus import UiBus

_AIMING_SECONDS = 2.0


class LiveDock(QDockWidget):
    def __init__(self, title: str, interval_ms: int) -> None:
        super().__init__(title)
        self.in_sight = False
        """Whether the dock is on screen. Unlike `isVisible`, this is false behind another tab."""
        self._stale = True
        self._interval = interval_ms
        self._pointer, self._pointer_moved = QPoint(), 0.0
        self._since_refresh = QElapsedTimer()
        self._since_refresh.start()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.flush)
        self.visibilityChanged.connect(self._follow_visibility)

    def refresh(self) -> None:
        raise NotImplementedError

    def recolor(self) -> None:
        """Called when the theme has changed."""

    def follow(self, bus: UiBus, *kinds: type[BaseModel]) -> None:
        """Schedules a refresh whenever a message of one of these types arrives."""
        for kind in kinds:
            bus.on(kind, self.refresh_soon)

    def refresh_soon(self, _: object = None) -> None:
        if not self._stale:
            self._stale = True
            self._plan()

    def refresh_now(self, _: object = None) -> None:
        """Refreshes without waiting for the interval, as the user's own actions should."""
        self._stale = True
        self.flush()

    def flush(self) -> None:
        """Runs a pending refresh now, if the dock is on screen."""
        if self._stale and self.in_sight:
            self._stale = False
            self._timer.stop()
            self._since_refresh.restart()
            self.refresh()

    def is_aimed_at(self, widget: QWidget) -> bool:
        """Returns whether the pointer has lately moved over the widget, whose rows should then hold still.

        If so, it schedules another refresh, so that the rows catch up afterwards.
        """
        if not widget.underMouse():
            return False
        if (pointer := QCursor.pos()) != self._pointer:
            self._pointer, self._pointer_moved = pointer, time.monotonic()
        if is_aimed := time.monotonic() - self._pointer_moved < _AIMING_SECONDS:
            self.refresh_soon()
        return is_aimed

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.widget():
            self.recolor()
            self.refresh_soon()

    def _follow_visibility(self, in_sight: bool) -> None:
        self.in_sight = in_sight
        self._plan()

    def _plan(self) -> None:
        if self._stale and self.in_sight:
            self._timer.start(max(0, self._interval - self._since_refresh.elapsed()))
