import os
import shutil
import subprocess
import sys

import pytest

from ui.desktop import DesktopError, checking_desktop


def _unavailable(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def _start_xvfb():
    # Xlib ends the process with exit code 1 if the display goes first, and Qt holds it to the very last. So Xvfb is
    # stopped by a pipe that only this process's death closes.
    lifeline, _ = os.pipe()
    script = "Xvfb -displayfd 1 -screen 0 1920x1200x24 -nolisten tcp -noreset </dev/null & exec >&-; read _; kill $!"
    server = subprocess.Popen(
        ["sh", "-c", script], stdin=lifeline, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    os.close(lifeline)
    with server.stdout:
        number = server.stdout.readline().strip()
    if not number:
        _unavailable("no display: Xvfb did not start")
    return f":{number}"


@pytest.fixture(scope="session")
def display():
    """Provides the desktop's display, or else an Xvfb. Parallel workers get one each, or they would steal the focus."""
    os.environ["ACDREAM_MUTE"] = "1"  # No test's window opens the audio device.
    if sys.platform == "linux" and (not os.environ.get("DISPLAY") or "PYTEST_XDIST_WORKER" in os.environ):
        if not shutil.which("Xvfb"):
            _unavailable("no display: DISPLAY is unset and Xvfb is not installed")
        os.environ.update(DISPLAY=_start_xvfb(), QT_QPA_PLATFORM="xcb")
    try:
        with checking_desktop():
            pass
    except DesktopError as error:
        _unavailable(str(error))


@pytest.fixture(scope="session")
def qapp(display):
    from ui.application import qt_application

    return qt_application()


@pytest.fixture
def bench(qtbot):
    """The real window, with hand-made messages in place of the actors."""
    from tests.ui.bench import Bench

    bench = Bench()
    qtbot.waitUntil(bench.window.view.hasFocus)
    yield bench
    bench.window.dispose()
