import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QTreeWidget

from actors.messages.entity import Kind
from actors.messages.interaction import ActOnSelection, Group, SelectNearby, SelectPrevious, Verb
from actors.messages.movement import ChargeJump, Escape, Halt, HoldKeys, ReleaseJump, ToggleAutoRun
from actors.messages.session import Phase, PhaseChanged
from app.sandbox import village
from physics.motion.locomotion import Keys
from tests.ui.factories import ME, entity
from ui.docks.chat import ChatDock
from ui.docks.inspector.entities import EntitiesDock
from ui.docks.toasts import ToastsDock
from ui.input.controls import Controls
from ui.input.keymap import Action, Keymap
from ui.input.playing import bind_playing_keys

Key, Modifier = Qt.Key, Qt.KeyboardModifier
FORWARD, IDLE = HoldKeys(keys=Keys(forward=1)), HoldKeys(keys=Keys())


def sent_by(*names):
    """Toggles each named key in turn, and returns the messages sent."""
    sent, down = [], set()
    controls = Controls(sent.append)
    bind_playing_keys(controls, sent.append)
    for name in names:
        down ^= {name}
        controls.press(hash(name), name) if name in down else controls.release(hash(name))
    return sent


def test_no_key_can_be_given_two_actions():
    keymap = Keymap()
    keymap.add("Moving", Action("forward", "Forward", ("W", "Up")))
    with pytest.raises(ValueError, match="wave has the name or a key of forward"):
        keymap.add("Emotes", Action("wave", "Wave", ("W",)))


@pytest.mark.parametrize(
    ("names", "keys"),
    [
        (["S"], Keys(forward=-1)),
        (["Up", "Shift", "A"], Keys(forward=1, turn=-1, run=False)),
        (["W", "X"], Keys()),
        (["Z"], Keys(sidestep=-1)),
        (["Right", "Alt"], Keys(sidestep=1)),
        (["Right", "Alt", "Alt"], Keys(turn=1)),
    ],
)
def test_held_keys_add_up(names, keys):
    assert sent_by(*names)[-1] == HoldKeys(keys=keys)


def test_keys_are_sent_only_when_they_change():
    assert sent_by("W", "Up", "Alt", "W", "Up") == [FORWARD, IDLE]


def test_each_key_reaches_the_actors(bench):
    for key in (Key.Key_Space, Key.Key_Q, Key.Key_R, Key.Key_F, Key.Key_Escape, Key.Key_P):
        bench.tap(key)
    for key in (Key.Key_Backspace, Key.Key_BracketLeft, Key.Key_Apostrophe, Key.Key_Period):
        bench.tap(key)
    bench.tap(Key.Key_C, Modifier.ControlModifier)
    assert bench.sent == [
        *(ChargeJump(), ReleaseJump(), ToggleAutoRun()),
        *(ActOnSelection(verb=Verb.INTERACT), ActOnSelection(verb=Verb.PICK_UP), Escape(), SelectPrevious()),
        *(SelectNearby(group=Group.RADAR), SelectNearby(group=Group.ITEM, step=-1)),
        *(SelectNearby(group=Group.MONSTER), SelectNearby(group=Group.PLAYER, step=1)),
    ]


def test_the_original_preset_stops_on_s(bench):
    bench.choose("Keys", "Original")
    bench.tap(Key.Key_S)
    assert bench.sent == [Halt()]


def test_repeats_are_dropped_whether_or_not_qt_flags_them(bench, qtbot):
    down, up = QEvent.Type.KeyPress, QEvent.Type.KeyRelease
    strokes = [(down, 1, False), (up, 2, True), (down, 2, True), (up, 3, False), (down, 3, False), (up, 4, False)]
    for kind, timestamp, flagged in strokes:
        event = QKeyEvent(kind, Key.Key_Space, Modifier.NoModifier, " ", flagged)
        event.setTimestamp(timestamp)
        QApplication.sendEvent(bench.window.view, event)
    qtbot.waitUntil(lambda: len(bench.sent) > 1)
    assert bench.sent == [ChargeJump(), ReleaseJump()]


def test_losing_the_focus_lets_go_and_gives_up_the_jump(bench, qtbot):
    bench.press(Key.Key_W)
    bench.press(Key.Key_Space)
    bench.choose("Help", "Keys")
    dialog = bench.window.findChild(QDialog)
    dialog.activateWindow()
    qtbot.waitUntil(dialog.isActiveWindow)
    QTest.keyClick(dialog.windowHandle(), Key.Key_R)
    assert bench.sent == [FORWARD, ChargeJump(), IDLE, ReleaseJump(jump=False)]
    assert dialog.findChild(QTreeWidget).findItems("W or Up", Qt.MatchFlag.MatchRecursive, 1)


def test_keys_work_after_a_click_in_a_dock_and_a_tap_on_alt(bench):
    log = bench.window.context.dock(ChatDock).log
    bench.click(log)
    bench.tap(Key.Key_Alt)
    assert log.hasFocus()
    bench.press(Key.Key_Up)
    assert bench.sent == [FORWARD]


def test_a_list_leaves_the_game_its_keys_except_with_ctrl_or_in_a_replay(bench, qtbot):
    dock = bench.window.context.dock(EntitiesDock)
    bench.place(*((entity(guid, Kind.ITEM), village.TAPER) for guid in (1, 2, 3)))
    bench.window.context.reveal(dock)
    qtbot.waitUntil(lambda: dock.rows.rowCount() == 3)
    bench.press(Key.Key_Up)
    bench.click(dock.table.viewport(), dock.table.visualRect(dock.rows.index(0, 0)).center())
    assert (dock.table.hasFocus(), IDLE in bench.sent) == (True, False), "a click does not stop the character"
    bench.tap(Key.Key_Down)
    assert (dock.table.currentIndex().row(), IDLE in bench.sent) == (0, True)
    bench.tap(Key.Key_Down, Modifier.ControlModifier)
    bench.deliver(PhaseChanged(phase=Phase.REPLAYING))
    bench.tap(Key.Key_Down)
    assert dock.table.currentIndex().row() == 2


def test_keys_work_in_a_floating_dock(bench, qtbot):
    dock = bench.window.context.dock(ToastsDock)
    dock.setFloating(True)
    dock.activateWindow()
    dock.log.setFocus()
    qtbot.waitUntil(dock.log.hasFocus)
    QTest.keyPress(dock.windowHandle(), Key.Key_W)
    assert bench.sent == [FORWARD]


def test_shift_escape_and_closing_ask_to_leave_and_keep_the_window(bench):
    bench.tap(Key.Key_Escape, Modifier.ShiftModifier)
    bench.window.close()
    assert (len(bench.leaves), bench.window.isVisible()) == (2, True)
    assert Escape() not in bench.sent


def test_a_click_sends_the_ray_through_that_pixel(bench):
    view = bench.window.view
    bench.click(view)
    assert bench.sent == [], "with nothing to see, the ray is zero"

    bench.place((entity(ME, Kind.PLAYER), village.SPAWN), (entity(2, Kind.ITEM), village.TAPER))
    bench.look()
    bench.click(view, bench.spot(2, 0), double=True)
    assert [click.double for click in bench.sent] == [False, True]
    origin, direction = bench.sent[0].ray
    assert np.linalg.norm(np.cross(np.subtract(bench.window.world.pose(2)[1:4], origin), direction)) < 0.05


def test_a_name_can_be_clicked(bench):
    bench.place((entity(ME, Kind.PLAYER), village.SPAWN), (entity(2, Kind.ITEM), village.TAPER))
    bench.window.view.compose(settled=True)
    ((_, (x, y), *_),) = bench.window.view.last_frame.labels
    for above in (bench.window.view.fontMetrics().height(), 80):
        bench.click(bench.window.view, QPoint(round(x), round(y) - above))
    assert [click.name_plate for click in bench.sent] == [2, None]


def test_the_mouse_and_the_keypad_move_the_camera(bench, qtbot):
    bench.place((entity(ME, Kind.PLAYER), village.SPAWN))
    camera, handle = bench.window.view.composer.camera, bench.window.windowHandle()
    home = (camera.swing, camera.elevation, camera.distance)
    QTest.mousePress(handle, Qt.MouseButton.RightButton, pos=QPoint(200, 200))
    QTest.mouseMove(handle, QPoint(300, 220))
    QTest.mouseRelease(handle, Qt.MouseButton.RightButton, pos=QPoint(300, 220))
    at = QPointF(200, 200)
    notch = QWheelEvent(
        at, at, QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, Modifier.NoModifier, Qt.ScrollPhase(0), False
    )
    QApplication.sendEvent(bench.window.view, notch)
    assert (camera.swing, camera.elevation, camera.distance) == pytest.approx((30, home[1] + 6, home[2] / 1.15))

    bench.tap(Key.Key_0, Modifier.KeypadModifier)
    assert (camera.swing, camera.elevation, camera.distance) == home
    bench.press(Key.Key_Minus, Modifier.KeypadModifier)
    qtbot.waitUntil(lambda: camera.distance < home[2] * 0.9)
    assert bench.sent == []
