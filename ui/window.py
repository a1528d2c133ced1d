"""The main window: layout only."""

import os
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QPixmap
from PySide6.QtWidgets import QMainWindow

from ui import menus
from ui.docks.probes import ProbesDock
from ui.docks.selection import SelectionDock
from ui.docks.toasts import ToastsDock
from ui.input.controls import Controls
from ui.input.keyboard import Keyboard
from ui.input.mouse import Mouse
from ui.scene.view import SceneView
from ui.status_bar import StatusBar
from ui.switchboard import Switchboard
from ui.world_view import WorldView

LEAVING_TEXT = "Logging off, which takes a few seconds. Close the window again to disconnect at once."

_SIZE = (1280, 800)
_DOCK_WIDTH = 300


class Window(QMainWindow):
    def __init__(self, title: str, board: Switchboard, leave: Callable[[], None], *, antialias: bool = False) -> None:
        super().__init__()
        self._leave = leave
        self.setWindowTitle(title)
        self.world = WorldView(board)
        self.view = SceneView(board, self.world, antialias=antialias)
        self.status = StatusBar(board, self.world)
        self.selection, self.toasts, self.probes = (
            SelectionDock(board, self.world),
            ToastsDock(board),
            ProbesDock(board),
        )
        controls = Controls(board.send, self.view.stage.camera, self.view.refresh)
        Keyboard(self, controls)
        Mouse(self.view, board.send)

        self.setCentralWidget(self.view)
        self.setStatusBar(self.status)
        docks = (self.selection, self.toasts, self.probes)
        for dock in docks:
            self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        for menu in (
            menus.file_menu(self),
            menus.view_menu(self, self.view, docks),
            menus.keys_menu(self, controls),
            self.probes.menu,
            menus.sandbox_menu(self, board),
            menus.help_menu(self, controls),
        ):
            self.menuBar().addMenu(menu)

        room = self.screen().availableSize() * 0.95
        self.resize(min(_SIZE[0], room.width()), min(_SIZE[1], room.height()))
        self.resizeDocks([self.selection], [_DOCK_WIDTH], Qt.Orientation.Horizontal)
        heights = [230, 110, 420] if os.environ.get("ACDREAM_DEVTOOLS") == "1" else [240, 260, 260]
        self.resizeDocks(docks, heights, Qt.Orientation.Vertical)
        self.view.setFocus()

    def portrait(self) -> QPixmap:
        """The whole window, with every movement finished."""
        for log in (self.toasts.log, self.probes.log):
            log.flush()
        self.grab()  # Lays everything out, which may resize the view.
        self.view.compose(settled=True)
        return self.grab()

    def dispose(self) -> None:
        self.view.dispose()
        self.hide()
        self.deleteLater()

    def closeEvent(self, event: QCloseEvent) -> None:
        """The window stays until the actors have logged off."""
        event.ignore()
        self.view.overlay.announce(LEAVING_TEXT)
        self._leave()
