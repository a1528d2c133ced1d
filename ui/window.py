"""The main window: layout only."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QPixmap
from PySide6.QtWidgets import QMainWindow, QWidget

from ui.docks.probes import ProbesDock
from ui.docks.selection import SelectionDock
from ui.docks.toasts import ToastsDock
from ui.status_bar import StatusBar
from ui.switchboard import Switchboard
from ui.world_view import WorldView


class Window(QMainWindow):
    def __init__(self, title: str, board: Switchboard, leave: Callable[[], None]) -> None:
        super().__init__()
        self._leave = leave
        self.setWindowTitle(title)
        world = WorldView(board)
        self.setCentralWidget(QWidget())
        self.setStatusBar(StatusBar(board, world))
        for dock in (SelectionDock(board, world), ToastsDock(board), ProbesDock(board)):
            self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        self.resize(1280, 800)

    def portrait(self) -> QPixmap:
        return self.grab()

    def dispose(self) -> None:
        self.hide()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self._leave()
