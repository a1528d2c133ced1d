"""What each feature's `install` is given, to add its docks, menu entries and keys to the window."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMenu

from actors.messages.movement import Escape
from actors.messages.session import WorldReset
from ui.bus import UiBus
from ui.hud.panel import Panel, open_panels
from ui.input.controls import Controls
from ui.input.keymap import Action
from ui.layout import Layout, Preset, Slot
from ui.settings import Settings
from ui.world_view import WorldView

if TYPE_CHECKING:
    from ui.scene.view import SceneView

D = TypeVar("D", bound=QDockWidget)
P = TypeVar("P", bound=Panel)

_MENUS = ("&File", "&View", "Pa&nels", "&Keys", "&Probes", "Sand&box", "&Help")
"""The menus, in order. No mnemonic is a movement key, as Alt is held to sidestep."""


class WindowContext:
    """The window's shared parts. Features message each other with `bus.deliver`, and the actors with `bus.send`."""

    def __init__(
        self, window: QMainWindow, bus: UiBus, world: WorldView, view: "SceneView", settings: Settings
    ) -> None:
        self.window = window
        self.bus = bus
        self.world = world
        self.view = view
        self.settings = settings
        self.controls = Controls(self._send_from_key)
        self._panel_watchers: list[Callable[[], None]] = []
        self.layout = Layout(window)
        self.view_switches: list[QAction] = []
        """The View menu's switches that the settings keep."""
        self._menus = {title.replace("&", ""): QMenu(title, window, toolTipsVisible=True) for title in _MENUS}
        for menu in self._menus.values():
            window.menuBar().addMenu(menu)

    def add_dock(self, dock: D, slot: Slot, shown_in: Collection[Preset] = (), *, key: str = "") -> D:
        """Adds a dock; those in one slot become tabs. `key` raises the dock, or hides it if it is in front already."""
        self.layout.add(dock, slot, shown_in)
        self.menu("Panels").addAction(dock.toggleViewAction())
        title = dock.windowTitle()
        name = f"show_{dock.objectName().lower().replace(' ', '_')}"
        self.bind("Panels", Action(name, title, (key,) if key else (), lambda: self.layout.toggle(dock)))
        return dock

    def add_panel(self, panel: P) -> P:
        """Puts a panel over the view, hidden until its `open` is called. It is hidden again when the world is reset."""
        panel.setParent(self.view)
        panel.hide()
        self.view.installEventFilter(panel)
        self.bus.on(WorldReset, lambda _: panel.hide())
        panel.toggled.connect(lambda: [callback() for callback in self._panel_watchers])
        return panel

    def on_panels_changed(self, callback: Callable[[], None]) -> None:
        """Calls `callback` whenever a panel opens or closes."""
        self._panel_watchers.append(callback)

    def dock(self, kind: type[D]) -> D:
        dock = self.window.findChild(kind)
        if dock is None:
            raise LookupError(f"The window has no {kind.__name__}.")
        return dock

    def reveal(self, dock: QDockWidget) -> None:
        """Shows the dock and raises it above the other tabs in its slot."""
        self.layout.reveal(dock)

    def menu(self, title: str) -> QMenu:
        return self._menus[title]

    def add_command(self, menu: str, title: str, callback: Callable[[], object], shortcut: str = "") -> QAction:
        """Adds a menu entry. Its shortcut is fixed and should include Ctrl. For a rebindable key, use `bind`."""
        action = self.menu(menu).addAction(title)
        action.triggered.connect(lambda: callback())
        action.setShortcut(QKeySequence(shortcut))
        return action

    def add_switch(self, menu: str, title: str, switch: Callable[[bool], object], *, on: bool = False) -> QAction:
        action = QAction(title, self.menu(menu), checkable=True, checked=on)
        action.toggled.connect(switch)
        self.menu(menu).addAction(action)
        if menu == "View":
            self.view_switches.append(action)
        return action

    def bind(self, heading: str, *actions: Action) -> None:
        """Registers actions that players can rebind. The Keys dialog lists them under the heading."""
        for action in actions:
            self.controls.keymap.add(heading, action)

    def action(self, name: str) -> Action:
        return next(action for action in self.controls.keymap if action.name == name)

    def key_of(self, name: str) -> str:
        """Returns the action's first key, or "" if it has none."""
        return next(iter(self.controls.keymap.keys_of(self.action(name))), "")

    def with_key(self, text: str, name: str) -> str:
        """Returns the text followed by the action's key, as for a tooltip."""
        return f"{text} ({key})" if (key := self.key_of(name)) else text

    def _send_from_key(self, message: BaseModel) -> None:
        if not (isinstance(message, Escape) and self._dismiss_front_panel()):
            self.bus.send(message)

    def _dismiss_front_panel(self) -> bool:
        if panels := open_panels(self.view):
            panels[-1].dismiss()
        return bool(panels)
