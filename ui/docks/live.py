"""A dock that redraws itself at a set pace, however fast the news comes, and not at all while it is out of sight."""

from pydantic import BaseModel
from PySide6.QtCore import QElapsedTimer, QEvent, QTimer
from PySide6.QtWidgets import QDockWidget

from ui.switchboard import Switchboard


class LiveDock(QDockWidget):
    def __init__(self, title: str, interval_ms: int) -> None:
        super().__init__(title)
        self.in_sight = False
        """Unlike `isVisible`, this is false behind another tab."""
        self._stale = True
        self._interval = interval_ms
        self._since_refresh = QElapsedTimer()
        self._since_refresh.start()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.flush)
        self.visibilityChanged.connect(self._follow_visibility)

    def refresh(self) -> None:
        raise NotImplementedError

    def recolor(self) -> None:
        """The theme has changed."""

    def follow(self, board: Switchboard, *kinds: type[BaseModel]) -> None:
        for kind in kinds:
            board.on(kind, self.refresh_soon)

    def refresh_soon(self, _: object = None) -> None:
        if not self._stale:
            self._stale = True
            self._plan()

    def refresh_now(self, _: object = None) -> None:
        """For what the user has just done, which should not wait its turn."""
        self._stale = True
        self.flush()

    def flush(self) -> None:
        if self._stale and self.in_sight:
            self._stale = False
            self._timer.stop()
            self._since_refresh.restart()
            self.refresh()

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
