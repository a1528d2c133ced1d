"""Whatever a server says, every dock and the scene can show it."""

import itertools

import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDockWidget

from actors.bus import Bus
from tests.fuzz.odd_play import play_with_an_odd_server
from ui.docks.live import LiveDock
from ui.docks.probes import ProbesDock
from ui.switchboard import Mailbox

pytestmark = [pytest.mark.usefixtures("no_logged_errors"), pytest.mark.filterwarnings("error::RuntimeWarning")]


async def play_in_the_window(bench, seed, rounds, **options):
    bus, mailbox, window = Bus(), Mailbox(), bench.window
    docks, turns = itertools.cycle(window.findChildren(QDockWidget)), itertools.count(1)
    for kind in bench.board.wanted:
        bus.tap(kind, mailbox.put)
    for switch in window.bench.dock(ProbesDock).findChildren(QAbstractButton):
        switch.setChecked(True)

    def show():
        bench.hear(*mailbox.take())
        while bench.sent:
            bus.publish(bench.sent.pop(0))
        window.bench.reveal(dock := next(docks))
        QApplication.sendPostedEvents()
        if isinstance(dock, LiveDock):
            dock.flush()
        dock.grab()
        if next(turns) % 15 == 0:
            window.portrait()

    await play_with_an_odd_server(seed, rounds, bus=bus, between=show, **options)


async def test_no_odd_message_troubles_the_window(bench):
    await play_in_the_window(bench, seed=1, rounds=40)
    assert bench.window.world.entities
