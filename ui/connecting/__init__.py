"""The connect dialog and its File menu entries: choosing a server and a character, and logging off."""

from functools import cache

from actors.messages.lobby import CharactersListed, LogOffToList
from actors.messages.session import PhaseChanged
from actors.messages.shell import Disconnect, Reconnecting, ServersListed, Stopped
from ui.connecting.dialog import ConnectDialog
from ui.context import WindowContext


def install(context: WindowContext) -> None:
    bus = context.bus
    created: list[ConnectDialog] = []

    @cache
    def dialog() -> ConnectDialog:
        created.append(ConnectDialog(context.window, bus.send, context.settings))
        return created[0]

    def on_phase_changed(message: PhaseChanged) -> None:
        log_off.setEnabled(message.phase.is_playing)
        for each in created:
            each.on_phase_changed(message.phase)

    context.add_command("File", "Connect…", lambda: dialog().choose_server(), "Ctrl+N")
    log_off = context.add_command("File", "Log off to the character list", lambda: bus.send(LogOffToList()), "Ctrl+L")
    log_off.setEnabled(False)
    context.add_command("File", "Disconnect", lambda: bus.send(Disconnect()))
    context.menu("File").addSeparator()
    bus.on(PhaseChanged, on_phase_changed)
    bus.on(CharactersListed, lambda listed: dialog().choose_character(listed))
    bus.on(Stopped, lambda stopped: dialog().choose_server(stopped.problem))
    bus.on(Reconnecting, lambda message: dialog().show_reconnecting(message))
    bus.on(ServersListed, lambda listed: dialog().servers.show_servers(listed))
