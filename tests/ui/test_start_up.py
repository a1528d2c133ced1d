import signal
import subprocess
import sys

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QLabel

from actors.messages.session import LinkMeasured


def test_qt_leaves_no_hook_on_later_imports():
    code = """
import builtins
from ui.desktop import load_qt
plain = builtins.__import__
load_qt()
import PySide6.QtWidgets
print(builtins.__import__ is plain)
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60).stdout == "True\n"


@pytest.mark.skipif(sys.platform == "win32", reason="a process that a signal ended has no such code there")
@pytest.mark.parametrize(("indent", "ending"), [("    ", (-signal.SIGINT, "")), ("", (0, "caught\n"))])
def test_an_interrupt_ends_the_process_only_while_it_loads(indent, ending):
    code = f"""
import signal
from app.desktop.startup import starting_up
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with starting_up():
        pass
    {indent}signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    print("caught")
"""
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert (ran.returncode, ran.stdout + ran.stderr) == ending


class EventSpy(QObject):
    def __init__(self, watched):
        super().__init__(watched)
        self.events = []
        watched.installEventFilter(self)

    def eventFilter(self, _, event):
        self.events.append(event.type())
        return False


def settle():
    """Runs pending events. Unlike `processEvents`, an event loop also carries out `deleteLater`."""
    for _ in range(8):
        loop = QEventLoop()
        QTimer.singleShot(0, loop.quit)
        loop.exec()


def test_a_new_text_in_the_status_bar_does_not_lay_out_the_window(bench):
    label = bench.window.status.round_trip
    bench.deliver(LinkMeasured(round_trip=0.001))
    settle()
    narrow, spy = label.width(), EventSpy(bench.window)
    bench.deliver(LinkMeasured(round_trip=10))
    settle()
    assert label.width() > narrow
    assert QEvent.Type.LayoutRequest not in spy.events


def test_a_paint_leaves_no_layout_to_call_for_another(bench):
    label, dock = QLabel("Before"), QDockWidget(bench.window)
    dock.setWidget(label)
    bench.window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock)
    dock.show()
    settle()
    label.setText("A longer text, after")
    QCoreApplication.sendEvent(bench.window, QEvent(QEvent.Type.UpdateRequest))
    spy = EventSpy(bench.window)
    settle()
    assert QEvent.Type.LayoutRequest not in spy.events


def test_qt_paints_with_no_python_beneath_it(bench):
    """A call from Python would hold the GIL, and so block the actors, until the whole window was composed."""

    class PaintSpy(QLabel):
        def paintEvent(self, _):
            callers.add(sys._getframe(1).f_code)

    callers, spy = set(), PaintSpy("Seen", bench.window)
    spy.show()
    settle()
    assert callers == {settle.__code__}
