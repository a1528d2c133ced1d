"""The menu entries that belong to no one feature."""

from functools import partial

from PySide6.QtGui import QActionGroup

from actors.messages.chat import Say
from protocol.messages.login import ServerName
from resources.village import SERVER_NAME
from ui.dialogs import show_about, show_keys
from ui.input.keymap import PRESETS
from ui.layout import Preset
from ui.workbench import Workbench

_SANDBOX_COMMANDS = {
    "Force a position": "@force",
    "Teleport to the spawn point": "@tele spawn",
    "Teleport to the inn": "@tele inn",
    "Teleport to the pasture": "@tele pasture",
    "Reset the village": "@reset",
}
_PRESET_TITLES = {"Default": "Default (S walks backward)", "Original": "Original (S stops)"}


def install(bench: Workbench) -> None:
    bench.menu("File").addSeparator()
    bench.add_command("File", "Log off and quit", bench.window.close, "Shift+Esc")
    bench.menu("View").addSeparator()
    for number, preset in enumerate(Preset, 1):
        bench.add_command("View", f"{preset} layout", partial(bench.layout.apply, preset), f"Ctrl+{number}")
    _keys_menu(bench)
    _sandbox_menu(bench)
    bench.add_command("Help", "Keys", lambda: show_keys(bench.window, bench.controls.keymap), "F1")
    bench.add_command("Help", "About", lambda: show_about(bench.window))


def _keys_menu(bench: Workbench) -> None:
    group, keymap = QActionGroup(bench.window), bench.controls.keymap
    for name in PRESETS:
        action = group.addAction(bench.add_command("Keys", _PRESET_TITLES[name], partial(keymap.choose, name, {})))
        action.setCheckable(True)
        action.setChecked(name == keymap.preset)


def _sandbox_menu(bench: Workbench) -> None:
    for title, command in _SANDBOX_COMMANDS.items():
        bench.add_command("Sandbox", title, partial(bench.board.send, Say(text=command)))
    entry = bench.menu("Sandbox").menuAction()
    entry.setVisible(False)
    bench.board.on(ServerName, lambda server: entry.setVisible(server.name == SERVER_NAME))
