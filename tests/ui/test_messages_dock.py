"""The Messages dock and the replay's controls, in the real window."""

import json

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from actors.messages.entity import Kind
from actors.messages.interaction import Select
from actors.messages.replay import (
    SCRUBBED_REPORT_HOLDS,
    WHOLE_REPORT_HOLDS,
    CapturedConnection,
    ChooseConnection,
    DropMarker,
    FilterMessages,
    Marker,
    ReplayOpened,
    ReplayProgress,
    SaveReport,
    Seek,
    SeekMessage,
    SetPlaying,
    ShowMessage,
    StepMessages,
)
from actors.messages.session import Phase, PhaseChanged, Traffic, WorldReset
from actors.messages.shell import OpenCapture
from actors.messages.world import EntityChanged, Ignored
from protocol.capture.log import MessageLog
from protocol.enums import PhysicsState
from protocol.messages import decode
from protocol.messages.chat import SystemChat, Talk
from protocol.messages.items import UseItem
from protocol.messages.objects import SetState
from tests.support.described import described
from tests.ui.bench import LEFT, NO_MODIFIER
from tests.ui.factories import entity
from ui.docks.traffic.dock import MessagesDock
from ui.docks.traffic.replay_bar import ReplayBar
from ui.docks.traffic.report_dialog import ReportDialog
from ui.docks.traffic.rows import ENTITY

pytestmark = pytest.mark.usefixtures("no_logged_errors")

DOOR = 0x7A9B4001
CTRL = Qt.KeyboardModifier.ControlModifier
OPENED = SetState(guid=DOOR, state=PhysicsState.ETHEREAL | PhysicsState.GRAVITY, instance_stamp=0, state_stamp=1)
USE = UseItem(guid=DOOR)


@pytest.fixture
def dock(bench, qtbot):
    dock = bench.window.context.dock(MessagesDock)
    dock.start_filtering()
    qtbot.waitUntil(dock.filter_box.hasFocus)
    return dock


def log_messages(bench, dock, *messages):
    for message in messages:
        direction, body = ("s2c", message) if isinstance(message, bytes) else (message.direction, message.encode())
        number = dock.rows.log.end
        bench.deliver(
            Traffic(number=number, time=number, direction=direction, body=body, message=decode(body, direction))
        )
    dock.refresh()


def column(dock, index):
    return [dock.rows.index(row, index).data() for row in range(dock.rows.rowCount())]


def click_cell(bench, dock, row, column=3, **how):
    bench.click(dock.table.viewport(), dock.table.visualRect(dock.rows.index(row, column)).center(), **how)


def test_the_fields_and_the_bytes_lead_to_each_other_and_a_guid_selects_its_entity(bench, dock):
    bench.deliver(EntityChanged(entity=entity(DOOR, Kind.DOOR, "<b>Door</b>")))
    log_messages(bench, dock, USE, OPENED)
    click_cell(bench, dock, 1)
    tree, hex_view = dock.detail.tree, dock.detail.bytes
    guid, state = tree.topLevelItem(1), tree.topLevelItem(2)
    assert (state.text(1), state.child(1).text(0)) == ("0x00000404  ETHEREAL|GRAVITY", "GRAVITY")
    bench.click(tree.viewport(), tree.visualItemRect(state).center())
    assert dock.detail.highlighted == bytes.fromhex("04040000")
    bench.click(hex_view.viewport(), hex_view.rect_of(14).center())
    assert (tree.currentItem().text(0), dock.detail.highlighted) == ("state_stamp", b"\x01\x00")

    assert (guid.text(1), column(dock, ENTITY)) == ("0x7A9B4001  <b>Door</b>", ["<b>Door</b>"] * 2)
    tree.scrollToItem(guid)
    bench.click(tree.viewport(), QPoint(tree.columnWidth(0) + 20, tree.visualItemRect(guid).center().y()))
    click_cell(bench, dock, 0, ENTITY)
    assert bench.sent == [Select(guid=DOOR)] * 2


def test_stale_unknown_and_malformed_messages_say_why(bench, dock):
    bench.deliver(FilterMessages(text="stale or unknown or malformed"))
    log_messages(bench, dock, OPENED, OPENED, b"\x01\x02\x03\x04", OPENED.encode()[:10])
    bench.deliver(Ignored(cause=1, guid=DOOR, reason="state stamp 1 is not newer"))
    dock.refresh()
    assert [text.split("   ")[0] for text in column(dock, 5)] == [
        "Stale: state stamp 1 is not newer",
        "Unknown: unknown message type",
        "Malformed: state needs 4 bytes at offset 8, but 2 remain",
    ]
    bench.deliver(ShowMessage(number=3, field=("unread",)))
    assert dock.detail.highlighted == b"\x04\x04"


def test_a_typed_mistake_is_explained_and_leaves_the_last_filter_on(bench, dock):
    log_messages(bench, dock, USE, OPENED, USE)
    QTest.keyClicks(dock.filter_box, "c2s\r")
    assert (column(dock, 0), dock.count.text()) == (["0", "2"], "2 of 3")
    QTest.keyClicks(dock.filter_box, " and UseItme\r")
    assert (column(dock, 0), dock.filter_box.text()) == (["0", "2"], "c2s and UseItme")
    assert "Did you mean UseItem" in dock.filter_box.error_label.text()
    bench.deliver(ShowMessage(number=1, field=("state", "nothing")))
    assert (dock.current.name, dock.detail.highlighted) == ("SetState", bytes.fromhex("04040000"))
    assert bench.sent == []


def test_pausing_loses_nothing_and_the_log_is_bounded(bench, dock, monkeypatch):
    monkeypatch.setattr("ui.docks.traffic.dock.MAX_MESSAGES", 50)
    log_messages(bench, dock, USE)
    bench.click(dock.pause)
    log_messages(bench, dock, *[OPENED] * 9)
    assert dock.rows.rowCount() == 1
    bench.click(dock.pause)
    assert dock.rows.rowCount() == 10
    log_messages(bench, dock, *(SystemChat(text=f"line {number}") for number in range(10, 200)))
    assert 45 <= dock.rows.rowCount() <= 50
    assert (column(dock, 0)[-1], column(dock, 5)[-1]) == ("199", "text='line 199' chat_type=BROADCAST")
    assert dock.table.is_on_screen(dock.rows.rowCount() - 1)
    bench.deliver(ShowMessage(number=3))
    assert "no longer kept" in dock.detail.title.text()
    bench.deliver(WorldReset())
    assert dock.rows.rowCount() == 0


def test_a_row_is_copied_as_text_or_json_without_its_password(bench, dock):
    log_messages(bench, dock, Talk(text="@PASSWD hunter2 hunter3"))
    click_cell(bench, dock, 0)
    bench.tap(Qt.Key.Key_C, CTRL)
    assert QGuiApplication.clipboard().text().split()[2:] == ["c2s", "Talk", "sequence=0", "text='@PASSWD", "********'"]
    bench.tap(Qt.Key.Key_C, CTRL | Qt.KeyboardModifier.ShiftModifier)
    copied = json.loads(QGuiApplication.clipboard().text())
    assert (copied["fields"]["text"], b"hunter" in bytes.fromhex(copied["hex"])) == ("@PASSWD ********", False)


def test_a_replay_brings_its_controls_and_a_seek_keeps_the_open_message(bench, dock, qtbot):
    log, bar = MessageLog(), bench.window.findChild(ReplayBar)
    for time, message in enumerate((USE, OPENED, USE)):
        log.append(time, message.direction, message.encode())
    connections = (CapturedConnection("Alice", 3, 0, 100), CapturedConnection("", 1, 0, 1))
    opened = ReplayOpened(log=log, markers=(Marker(61.23, "<b>here"),), connections=connections, connection=0)
    progress = ReplayProgress(time=0.5, played=1, playing=True, speed=1, end=100, indexed=100)
    assert not bar.isVisible()
    bench.deliver(WorldReset(), opened, progress)
    qtbot.waitUntil(lambda: bar.timeline.width() > 300)
    click_cell(bench, dock, 1, double=True)
    bench.deliver(WorldReset(), opened, PhaseChanged(phase=Phase.REPLAYING), progress)
    assert (dock.rows.rowCount(), dock.current.number, bar.clock.text()) == (3, 1, "0:00.5 / 1:40.0")

    bench.click(bar.timeline, QPoint(round(bar.timeline.x_of(61.23)) + 3, 10))
    bench.tap(Qt.Key.Key_Home)
    bench.tap(Qt.Key.Key_P, CTRL)
    bench.tap(Qt.Key.Key_Left, CTRL)
    bar.connections.activated.emit(1)
    assert bench.sent == [
        SeekMessage(number=1),
        Seek(time=61.23),
        Seek(time=0),
        SetPlaying(playing=False),
        StepMessages(count=-1),
        ChooseConnection(connection=1),
    ]
    bench.deliver(WorldReset(), PhaseChanged(phase=Phase.CONNECTING))
    assert (bar.isVisible(), dock.rows.rowCount()) == (False, 0)


def test_files_are_dropped_opened_and_saved_and_a_key_marks(bench, dock, tmp_path):
    capture, data = tmp_path / "a b.pcap", QMimeData()
    capture.touch()
    data.setUrls([QUrl.fromLocalFile(capture)])
    over_a_text_box = dock.filter_box.mapTo(bench.window, QPoint(9, 9))
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(over_a_text_box), Qt.DropAction.CopyAction, data, LEFT, NO_MODIFIER)
        QGuiApplication.sendEvent(bench.window.windowHandle(), event)
    bench.window.view.setFocus()
    bench.tap(Qt.Key.Key_M)
    bench.deliver(PhaseChanged(phase=Phase.IN_WORLD), PhaseChanged(phase=Phase.CLOSED))
    for command, name in (("Open capture", capture), ("Save report", tmp_path / "door")):
        bench.choose("File", command)
        if report := bench.window.findChild(ReportDialog):
            assert report.contents.text() == SCRUBBED_REPORT_HOLDS
            QTest.keyClicks(report.focusWidget(), "It sticks")
            report.accept()
        dialog = next(each for each in bench.window.findChildren(QFileDialog) if each.isVisible())
        dialog.setDirectory(str(tmp_path))
        QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_A, CTRL)
        QTest.keyClicks(dialog.focusWidget(), name.name)
        dialog.accept()
    opening = OpenCapture(path=capture)
    saving = SaveReport(path=tmp_path / "door.pcapng", note="It sticks", scrub=True)
    assert bench.sent == [opening, DropMarker(), opening, saving]


def test_a_report_keeps_private_messages_only_after_saying_so(bench, dock, tmp_path):
    bench.deliver(PhaseChanged(phase=Phase.IN_WORLD))
    bench.choose("File", "Save report")
    report = bench.window.findChild(ReportDialog)
    report.keep_private.click()
    assert report.contents.text() == WHOLE_REPORT_HOLDS
    report.accept()
    dialog = bench.window.findChild(QFileDialog)
    dialog.setDirectory(str(tmp_path))
    dialog.accept()
    assert [(each.path.parent, each.note, each.scrub) for each in bench.sent] == [(tmp_path, "", False)]


def test_a_class_filter_takes_in_a_message_that_came_just_before_the_description(bench, dock):
    bench.deliver(FilterMessages(text="wcid == 278"))
    log_messages(bench, dock, OPENED)
    assert dock.rows.rowCount() == 0
    log_messages(bench, dock, described(DOOR, "Door", 278), UseItem(guid=5), USE)
    assert (column(dock, 0), column(dock, ENTITY)) == (["0", "1", "3"], ["Door"] * 3)
    assert column(dock, 5)[1].startswith("name='Door' class_id=278")
