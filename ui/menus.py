"""The menus. No mnemonic is a movement key, as Alt is held to sidestep."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDockWidget, QMenu, QWidget

from actors.messages.interaction import Say
from protocol.messages.login import ServerName
from resources.village import SERVER_NAME
from ui.dialogs import show_about, show_keys
from ui.input.controls import Controls
from ui.input.keymap import PRESETS
from ui.scene.view import SceneView
from ui.switchboard import Switchboard

_SANDBOX_COMMANDS = {
    "Force a position": "@force",
    "Teleport to the spawn point": "@tele spawn",
    "Teleport to the inn": "@tele inn",
    "Teleport to the pasture": "@tele pasture",
    "Reset the village": "@reset",
}
_PRESET_TITLES = {"Default": "Default (S walks backward)", "Original": "Original (S stops)"}


def file_menu(window: QWidget) -> QMenu:
    menu = QMenu("&File", window)
    _add(menu, "Log off and quit", window.close).setShortcut(QKeySequence("Shift+Esc"))
    return menu


def view_menu(window: QWidget, view: SceneView, docks: Iterable[QDockWidget]) -> QMenu:
    def switch(option: str, on: bool) -> None:
        setattr(view.stage, option, on)
        view.refresh()

    def reset_camera() -> None:
        view.stage.camera.reset()
        view.refresh()

    menu = QMenu("&View", window)
    for title, option in (("Target indicator", "indicating"), ("Names", "labelling")):
        action = QAction(title, menu, checkable=True, checked=True)
        action.toggled.connect(partial(switch, option))
        menu.addAction(action)
    _add(menu, "Reset the camera", reset_camera)
    menu.addSeparator()
    menu.addActions([dock.toggleViewAction() for dock in docks])
    return menu


def keys_menu(window: QWidget, controls: Controls) -> QMenu:
    menu = QMenu("&Keys", window)
    group = QActionGroup(menu)
    for name, keymap in PRESETS.items():
        action = group.addAction(_add(menu, _PRESET_TITLES[name], partial(setattr, controls, "keymap", keymap)))
        action.setCheckable(True)
        action.setChecked(keymap is controls.keymap)
    return menu


def sandbox_menu(window: QWidget, board: Switchboard) -> QMenu:
    menu = QMenu("Sand&box", window)
    for title, command in _SANDBOX_COMMANDS.items():
        _add(menu, title, partial(board.send, Say(text=command)))
    menu.menuAction().setVisible(False)
    board.on(ServerName, lambda server: menu.menuAction().setVisible(server.name == SERVER_NAME))
    return menu


def help_menu(window: QWidget, controls: Controls) -> QMenu:
    menu = QMenu("&Help", window)
    _add(menu, "Keys", lambda: show_keys(window, controls.keymap)).setShortcut(QKeySequence("F1"))
    _add(menu, "About", lambda: show_about(window))
    return menu


def _add(menu: QMenu, title: str, act: Callable[[], object]) -> QAction:
    action = menu.addAction(title)
    action.triggered.connect(lambda: act())
    return action
