import signal
import subprocess
import sys

import pytest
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


@pytest.mark.skipif(sys.platform == "win32", reason="a process that a signal ended has no such code there")
@pytest.mark.parametrize(("indent", "ending"), [("    ", (-signal.SIGINT, "")), ("", (0, "caught\n"))])
def test_an_interrupt_ends_the_process_only_while_it_loads(indent, ending):
    code = f"""
import signal
from app.loading import starting_up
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
