"""The main window. It only assembles the view, the status bar and the features."""

from collections.abc import Callable

from PySide6.QtGui import QCloseEvent, QPixmap
from PySide6.QtWidgets import QMainWindow

from actors.messages.movement import Frame
from actors.messages.session import WorldReset
from actors.messages.shell import Showing
from ui import connecting, menus, overlays, persistence, sound
from ui.bus import UiBus
from ui.context import WindowContext
from ui.docks import actions, chat, combat, console, inspector, items, preview, reading, social, toasts, traffic
from ui.docks.live import LiveDock
from ui.docks.log import Log
from ui.hud import display as hud
from ui.hud.part import HudPart
from ui.input.keyboard import Keyboard
from ui.input.playing import bind_playing_keys
from ui.painting import LayoutBeforePaint
from ui.scene import controls as scene
from ui.scene.view import SceneView
from ui.settings import Settings, UnsavedSettings
from ui.status_bar import StatusBar
from ui.world_view import WorldView

LEAVING_TEXT = "Logging off, which takes a few seconds. Close the window again to disconnect at once."

_FEATURES = (
    connecting,
    scene,
    inspector,
    preview,
    traffic,
    actions,
    chat,
    toasts,
    console,
    items,
    reading,
    combat,
    hud,
    social,
    overlays,
    sound,
    persistence,
    menus,
)
_SIZE = (1440, 900)


class Window(QMainWindow):
    def __init__(
        self,
        title: str,
        bus: UiBus,
        leave: Callable[[], None],
        settings: Settings | None = None,
        *,
        antialias: bool = False,
    ) -> None:
        super().__init__()
        self._leave = leave
        self._title = title
        self.setWindowTitle(title)
        self.world = WorldView(bus)
        self.view = SceneView(bus, self.world, antialias=antialias)
        self.status = StatusBar(bus, self.world)
        self.setCentralWidget(self.view)
        self.setStatusBar(self.status)
        LayoutBeforePaint(self)

        self.context = WindowContext(self, bus, self.world, self.view, settings or UnsavedSettings())
        bind_playing_keys(self.context.controls, bus.send)
        Keyboard(self, self.context.controls, default_focus=self.view)
        room = self.screen().availableSize() * 0.95
        self.resize(min(_SIZE[0], room.width()), min(_SIZE[1], room.height()))
        for feature in _FEATURES:
            feature.install(self.context)
        bus.on(Showing, self._on_showing)
        for kind in (Frame, WorldReset):
            bus.on(kind, lambda _: self._show_title())
        self.view.setFocus()

    def screenshot(self) -> QPixmap:
        """Returns a picture of the whole window, with pending refreshes done and all animations finished."""
        for log in self.findChildren(Log):
            log.flush()
        self.grab()  # Lays everything out, which may resize the view.
        for dock in self.findChildren(LiveDock):
            dock.flush()
        for part in self.findChildren(HudPart):
            part.refresh()
        self.view.compose(settled=True)
        return self.grab()

    def dispose(self) -> None:
        for view in self.findChildren(SceneView):
            view.dispose()
        self.hide()
        self.deleteLater()

    def closeEvent(self, event: QCloseEvent) -> None:
        """Saves the layout and starts logging off. The window stays open until the actors have finished."""
        event.ignore()
        persistence.save_layout(self.context)
        self.view.overlay.announce(LEAVING_TEXT)
        self._leave()

    def _on_showing(self, showing: Showing) -> None:
        self._title = f"acdream: {showing.title}"
        self._show_title()

    def _show_title(self) -> None:
        character = self.world.entities.get(self.world.player or 0)
        self.setWindowTitle(f"{' '.join(character.name.split())} · {self._title}" if character else self._title)
