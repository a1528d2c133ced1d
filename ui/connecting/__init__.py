"""The connect dialog and its File menu entries: choosing a server and a character, and logging off."""

from functools import cache

from actors.messages.lobby import CharactersListed, LogOffToList
from actors.messages.session import PhaseChanged
from actors.messages.shell import Disconnect, Reconnecting, ServersListed, Stopped
from ui.connecting.dialog import ConnectDialog
from ui.workbench import Workbench


def install(bench: Workbench) -> None:
    bus = bench.bus
    made: list[ConnectDialog] = []

    @cache
    def dialog() -> ConnectDialog:
        made.append(ConnectDialog(bench.window, bus.send, bench.settings))
        return made[0]

    def follow(news: PhaseChanged) -> None:
        log_off.setEnabled(news.phase.is_playing)
        for each in made:
            each.note_phase(news.phase)

    bench.add_command("File", "Connect…", lambda: dialog().choose_server(), "Ctrl+N")
    log_off = bench.add_command("File", "Log off to the character list", lambda: bus.send(LogOffToList()), "Ctrl+L")
    log_off.setEnabled(False)
    bench.add_command("File", "Disconnect", lambda: bus.send(Disconnect()))
    bench.menu("File").addSeparator()
    bus.on(PhaseChanged, follow)
    bus.on(CharactersListed, lambda listed: dialog().choose_character(listed))
    bus.on(Stopped, lambda stopped: dialog().choose_server(stopped.problem))
    bus.on(Reconnecting, lambda news: dialog().await_reconnection(news))
    bus.on(ServersListed, lambda listed: dialog().servers.show_listed(listed))
