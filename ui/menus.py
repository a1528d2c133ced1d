"""The menu entries that belong to no one feature."""

from functools import partial

from actors.messages.chat import Say
from actors.messages.session import PhaseChanged, WorldReset
from actors.messages.shell import SANDBOX_NAME
from protocol.messages.login import ServerName
from ui.dialogs import show_about
from ui.workbench import Workbench

_SANDBOX_COMMANDS = {
    "Force a position": "@force",
    "Teleport to the spawn point": "@tele spawn",
    "Teleport to the inn": "@tele inn",
    "Teleport to the pasture": "@tele pasture",
    "Reset the village": "@reset",
}


def install(bench: Workbench) -> None:
    bench.menu("File").addSeparator()
    bench.add_command("File", "Log off and quit", bench.window.close, "Shift+Esc")
    _sandbox_menu(bench)
    bench.add_command("Help", "About", lambda: show_about(bench.window))


def _sandbox_menu(bench: Workbench) -> None:
    for title, command in _SANDBOX_COMMANDS.items():
        bench.add_command("Sandbox", title, partial(bench.bus.send, Say(text=command)))
    entry = bench.menu("Sandbox").menuAction()
    entry.setVisible(False)
    bench.bus.on(PhaseChanged, lambda news: entry.setEnabled(news.phase.is_playing))
    bench.bus.on(WorldReset, lambda _: entry.setVisible(False))
    bench.bus.on(ServerName, lambda server: entry.setVisible(server.name == SANDBOX_NAME))
