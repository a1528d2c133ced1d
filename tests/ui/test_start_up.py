import asyncio
import subprocess
import sys

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QLabel

import acdream
from actors.messages.session import LinkMeasured
from tests.app.cli.test_signals import needs_posix, run_script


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


@needs_posix
@pytest.mark.real_clock
@pytest.mark.parametrize("body", ["ready(); input()", "ready()\nwhile True: time.sleep(0.01)"])
async def test_a_signal_closes_the_window_of_a_blocked_script_and_logs_off(display, tmp_path, body):
    async with acdream.Sandbox(empty=True) as world:
        flags = "--server", world.address, "--account", "ann:secret", "--create"
        code, errors, _ = await asyncio.to_thread(run_script, tmp_path, body, "SIGTERM", flags)
    assert (code, "Traceback" in errors, type(world.received[-1].message).__name__) == (0, False, "LogOff")
