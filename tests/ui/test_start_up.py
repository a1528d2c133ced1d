import subprocess
import sys

from PySide6.QtCore import QEvent, QObject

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


def test_a_new_text_in_the_status_bar_does_not_lay_out_the_window(bench, qapp):
    class Watcher(QObject):
        def eventFilter(self, _, event):
            events.append(event.type())
            return False

    def measure(seconds):
        bench.hear(LinkMeasured(round_trip=seconds))
        for _ in range(5):  # A request climbs one widget at a time.
            qapp.processEvents()

    events, watcher, label = [], Watcher(), bench.window.status.round_trip
    measure(0.001)
    narrow = label.width()
    bench.window.installEventFilter(watcher)
    measure(10)
    assert label.width() > narrow
    assert QEvent.Type.LayoutRequest not in events
