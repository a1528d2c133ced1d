"""Plays, replays that session's report and plays again, in one window with real actors."""

from functools import partial

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFileDialog

import acdream
from actors.messages.console import CodeOutput, RunCode
from actors.messages.interaction import Select
from actors.messages.replay import SaveReport, Seek, SetPlaying
from actors.messages.session import Phase
from actors.messages.shell import GUEST, Connect, OpenCapture
from app.desktop.shell import Shell, run_shell
from tests.support.long_capture import PLAYER, crowd_messages, write_capture
from tests.ui.scripted import drive, until
from ui.docks.traffic.dock import MessagesDock
from ui.docks.traffic.replay_bar import ReplayBar
from ui.docks.traffic.report_dialog import ReportDialog

pytestmark = pytest.mark.usefixtures("no_logged_errors")


def test_a_report_of_play_is_replayed_and_sought_in_and_play_can_follow(qapp, tmp_path):
    report = tmp_path / "report.pcapng"

    async def script(user):
        window, world, send = user.window, user.window.world, user.window.context.bus.send
        dock, bar = window.context.dock(MessagesDock), window.findChild(ReplayBar)

        def is_in_world():
            return window.status.connection.text().startswith(Phase.IN_WORLD)

        await until(is_in_world)
        door = await until(lambda: next((guid for guid, each in world.entities.items() if each.name == "Door"), None))
        user.tap(Qt.Key.Key_M)
        send(SaveReport(path=report))
        await until(report.exists)
        send(OpenCapture(path=report))
        await until(lambda: bar.isVisible() and door in world.entities and bar.timeline.markers)
        assert bar.timeline.markers[0].text == "Marker 1"
        send(Select(guid=door))
        await until(lambda: world.selection == door)

        user.click(bar.timeline, QPoint(1, 15))
        user.tap(Qt.Key.Key_Left, Qt.KeyboardModifier.ControlModifier)
        await until(lambda: not world.entities and bar.play.text() == "Play")
        user.click(bar.timeline, QPoint(round(bar.timeline.x_of(bar.timeline.markers[0].time)), 15))
        await until(lambda: world.selection == door and world.pose(door))
        assert dock.rows.rowCount() == len(dock.rows.log) > len(world.entities)

        replayed = dock.rows.log
        send(Connect(address=None, account=GUEST))
        await until(lambda: not bar.isVisible() and dock.rows.log is not replayed and len(dock.rows.log) > 0)
        window.close()

    drive(qapp, partial(run_shell, first=Shell.in_sandbox), script)


def test_the_console_looks_at_the_moment_shown_and_the_bar_saves_a_stretch(qapp, tmp_path):
    source = write_capture(tmp_path / "a.pcapng", crowd_messages(200, crowd=10, per_second=20))

    async def script(user):
        window, send = user.window, user.window.context.bus.send
        bar, outputs = window.findChild(ReplayBar), []
        window.context.bus.on(CodeOutput, lambda output: outputs.append(output.text))
        await until(bar.isVisible)
        send(SetPlaying(playing=False))
        for time, key in ((2.0, Qt.Key.Key_BracketLeft), (6.0, Qt.Key.Key_BracketRight)):
            send(Seek(time=time))
            await until(lambda time=time: bar.timeline.time == time and len(window.world.entities) == 10)
            user.tap(key, Qt.KeyboardModifier.ControlModifier)
        send(RunCode(source="me.name, len(me.query())"))
        assert await until(lambda: outputs) == [repr((window.world.entities[PLAYER].name, 9))]

        bar.save.trigger()
        window.findChild(ReportDialog).accept()
        dialog = window.findChild(QFileDialog)
        dialog.setDirectory(str(tmp_path))
        dialog.accept()
        (saved,) = await until(lambda: list(tmp_path.glob("acdream-*.pcapng")))
        stretch = acdream.open_capture(saved)
        assert (stretch.duration, len(stretch.at(0).entities)) == (pytest.approx(4), 10)
        window.close()

    drive(qapp, partial(run_shell, first=partial(Shell.in_capture, path=source, warn=print)), script)
