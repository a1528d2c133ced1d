"""The camera's keys and the right button, through the real window."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from actors.messages.entity import Kind
from actors.messages.interaction import Click
from actors.messages.movement import HoldKeys
from app.sandbox import village
from tests.ui.factories import ME, entity
from ui.scene.camera import Mode

Key, KEYPAD = Qt.Key, Qt.KeyboardModifier.KeypadModifier


def test_in_free_flight_the_movement_keys_fly_the_camera_and_leave_the_character(bench, qtbot):
    view = bench.window.view
    bench.place((entity(ME, Kind.PLAYER), village.SPAWN))
    view.compose(settled=True)
    north = view.last_frame.view.eye[1]
    bench.tap(Key.Key_V)
    bench.press(Key.Key_W)
    qtbot.waitUntil(lambda: view.last_frame.view.eye[1] > north + 3, timeout=30_000)
    assert not [each for each in bench.sent if isinstance(each, HoldKeys)]
    bench.choose("View", "Free flight")
    assert (view.composer.camera.mode, bench.sent[-1].keys.forward) == (Mode.CHASE, 1)

    modes = []
    for key in (Key.Key_Period, Key.Key_5, Key.Key_Enter, Key.Key_0):
        bench.tap(key, KEYPAD)
        modes.append(view.composer.camera.mode)
    assert modes == [Mode.FIRST_PERSON, Mode.LOOK_DOWN, Mode.MAP, Mode.CHASE]


def test_a_right_click_examines_and_a_right_drag_does_not(bench):
    view, handle, right = bench.window.view, bench.window.windowHandle(), Qt.MouseButton.RightButton
    bench.place((entity(ME, Kind.PLAYER), village.SPAWN))
    view.compose(settled=True)
    start = view.mapTo(bench.window, view.rect().center())
    for end in (start + QPoint(40, 0), start):
        QTest.mousePress(handle, right, pos=start)
        QTest.mouseMove(handle, end)
        QTest.mouseRelease(handle, right, pos=end)
    assert [each.examine for each in bench.sent if isinstance(each, Click)] == [True]
