"""Where each feature puts its docks, menu entries and keys."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMenu

from ui.bus import UiBus
from ui.input.controls import Controls
from ui.input.keymap import Action
from ui.layout import Layout, Preset, Slot
from ui.settings import Settings
from ui.world_view import WorldView

if TYPE_CHECKING:
    from ui.scene.view import SceneView

D = TypeVar("D", bound=QDockWidget)

_MENUS = ("&File", "&View", "Pa&nels", "&Keys", "&Probes", "Sand&box", "&Help")
"""No mnemonic is a movement key, as Alt is held to sidestep."""


class Workbench:
    """Parts of the window tell each other things with `board.deliver`, and the actors with `board.send`."""

    def __init__(
        self, window: QMainWindow, bus: UiBus, world: WorldView, view: "SceneView", settings: Settings
    ) -> None:
        self.window = window
        self.bus = bus
        self.world = world
        self.view = view
        self.settings = settings
        self.controls = Controls(bus.send)
        self.layout = Layout(window)
        self._menus = {title.replace("&", ""): QMenu(title, window, toolTipsVisible=True) for title in _MENUS}
        for menu in self._menus.values():
            window.menuBar().addMenu(menu)

    def add_dock(self, dock: D, slot: Slot, shown_in: Collection[Preset] = (), *, key: str = "") -> D:
        """Docks in one slot become tabs. `key` brings the dock forward, or hides it if it is there already."""
        self.layout.add(dock, slot, shown_in)
        self.menu("Panels").addAction(dock.toggleViewAction())
        title = dock.windowTitle()
        name = f"show_{title.lower().replace(' ', '_')}"
        self.bind("Panels", Action(name, title, (key,) if key else (), lambda: self.layout.toggle(dock)))
        return dock

    def dock(self, kind: type[D]) -> D:
        dock = self.window.findChild(kind)
        if dock is None:
            raise LookupError(f"The window has no {kind.__name__}.")
        return dock

    def reveal(self, dock: QDockWidget) -> None:
        """Shows it in front of the tabs that it shares its place with."""
        self.layout.reveal(dock)

    def menu(self, title: str) -> QMenu:
        return self._menus[title]

    def add_command(self, menu: str, title: str, act: Callable[[], object], shortcut: str = "") -> QAction:
        """A shortcut here is fixed, and should hold Ctrl. For a key that players can rebind, use `bind`."""
        action = self.menu(menu).addAction(title)
        action.triggered.connect(lambda: act())
        action.setShortcut(QKeySequence(shortcut))
        return action

    def add_switch(self, menu: str, title: str, switch: Callable[[bool], object], *, on: bool = False) -> QAction:
        action = QAction(title, self.menu(menu), checkable=True, checked=on)
        action.toggled.connect(switch)
        self.menu(menu).addAction(action)
        return action

    def bind(self, heading: str, *actions: Action) -> None:
        """Help lists them under the heading, and players can give them other keys."""
        for action in actions:
            self.controls.keymap.add(heading, action)
