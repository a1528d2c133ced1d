"""The menu entries that belong to no one feature."""

from functools import partial

from PySide6.QtWidgets import QMenu

from actors.messages.chat import Say
from actors.messages.session import PhaseChanged, WorldReset
from actors.messages.shell import SANDBOX_NAME
from protocol.messages.login import ServerName
from ui.context import WindowContext
from ui.dialogs import show_about

_SANDBOX_COMMANDS = {
    "Force a position": "@force",
    "Teleport to the spawn point": "@tele spawn",
    "Teleport to the inn": "@tele inn",
    "Teleport to the pasture": "@tele pasture",
    "Reset the village": "@reset",
}


def install(context: WindowContext) -> None:
    context.menu("File").addSeparator()
    context.add_command("File", "Log off and quit", context.window.close, "Shift+Esc")
    _sandbox_menu(context)
    context.add_command("Help", "About", lambda: show_about(context.window))
    for menu in map(context.menu, ("File", "View", "Panels")):
        menu.aboutToShow.connect(partial(_show_keys, context, menu))


def _show_keys(context: WindowContext, menu: QMenu) -> None:
    """Writes beside each entry the key of the rebindable action that has the same title."""
    names = {action.title: action.name for action in context.controls.keymap}
    for entry in menu.actions():
        if (title := entry.text().partition("\t")[0]) in names and entry.shortcut().isEmpty():
            entry.setText(f"{title}\t{context.key_of(names[title])}".rstrip())


def _sandbox_menu(context: WindowContext) -> None:
    for title, command in _SANDBOX_COMMANDS.items():
        context.add_command("Sandbox", title, partial(context.bus.send, Say(text=command)))
    entry = context.menu("Sandbox").menuAction()
    entry.setVisible(False)
    context.bus.on(PhaseChanged, lambda message: entry.setEnabled(message.phase.is_playing))
    context.bus.on(WorldReset, lambda _: entry.setVisible(False))
    context.bus.on(ServerName, lambda server: entry.setVisible(server.name == SANDBOX_NAME))
