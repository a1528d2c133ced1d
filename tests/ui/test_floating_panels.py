from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from actors.messages.movement import Escape
from tests.ui.bench import LEFT, NO_MODIFIER
from ui.hud.panel import Panel


def test_panels_move_within_the_view_leave_it_the_keys_and_close_with_esc_from_the_front(bench, qtbot):
    window, view, dismissed = bench.window, bench.window.view, []
    back, front = (window.context.add_panel(Panel(title, width=200)) for title in ("Chest", "Sign"))
    for panel in (back, front):
        panel.lay_out(button := QPushButton("Take all"))
        panel.dismissed.connect(lambda panel=panel: dismissed.append(panel))
        panel.open()
    assert back.pos() != front.pos()

    bench.click(button)
    grip = front.title.mapTo(window, QPoint(5, 5))
    QTest.mousePress(window.windowHandle(), LEFT, NO_MODIFIER, grip)
    QTest.mouseRelease(window.windowHandle(), LEFT, NO_MODIFIER, QPoint(window.width() - 1, grip.y()))
    assert front.geometry().right() == view.rect().right()
    assert view.hasFocus()

    bench.sent.clear()
    for _ in range(3):
        bench.tap(Qt.Key.Key_Escape)
        qtbot.waitUntil(lambda: not window.context.controls._held)
    assert (dismissed, bench.sent) == ([front, back], [Escape()])
