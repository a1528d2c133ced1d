"""Checks whether this machine can show the window.

Qt aborts the process when it cannot, so the check runs in a child process.
"""

import builtins
import contextlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import platformdirs

_CHECK_SCRIPT = Path(__file__).with_name("desktop_check.py")
_TIMEOUT = 60.0
_MIN_FREE_BYTES = 64 << 20
_MISSING_LIBRARY = re.compile(r"(lib[\w.+-]+): cannot open shared object file")
_HEADLESS = "`acdream tour --headless` needs no window"


class DesktopError(Exception):
    """The window cannot be shown. The message is one sentence for the user."""


@contextlib.contextmanager
def checking_desktop() -> Iterator[None]:
    """Runs the check while the `with` block runs, and raises `DesktopError` if it fails.

    The block may import Qt but must not start it.
    """
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise DesktopError(f"There is no display to open the window on, as DISPLAY is not set ({_HEADLESS}).")
    disable_shader_cache_on_full_disk()
    with subprocess.Popen(
        [sys.executable, "-P", str(_CHECK_SCRIPT)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"QT_DEBUG_PLUGINS": "1", "QT_FORCE_STDERR_LOGGING": "1"},
        text=True,
        errors="replace",
    ) as child:
        try:
            try:
                yield
            except (ImportError, OSError):  # A missing library stops the child too, and it can say which.
                _raise_if_failed(child)
                raise
            _raise_if_failed(child)
        finally:
            child.kill()


def load_qt() -> None:
    """Imports Qt and removes PySide's `__feature__` import hook, which would read the source of every later module."""
    plain_import = builtins.__import__
    import_module("PySide6.QtCore")
    builtins.__import__ = plain_import


def disable_shader_cache_on_full_disk() -> None:
    """Disables Mesa's shader cache on a nearly full disk, where its sparse mapped file would cause a SIGBUS."""
    cache = platformdirs.user_cache_path()
    with contextlib.suppress(OSError):
        nearest = next(folder for folder in (cache, *cache.parents) if folder.exists())
        if shutil.disk_usage(nearest).free < _MIN_FREE_BYTES:
            os.environ.setdefault("MESA_SHADER_CACHE_DISABLE", "true")


def _raise_if_failed(child: subprocess.Popen[str]) -> None:
    try:
        output, _ = child.communicate(timeout=_TIMEOUT)
    except subprocess.TimeoutExpired:
        raise DesktopError(f"The display did not answer within {_TIMEOUT:.0f} s ({_HEADLESS}).") from None
    if fault := diagnose(output):
        raise DesktopError(f"{fault} ({_HEADLESS}).")


def diagnose(output: str) -> str | None:
    """Returns why the check failed, from the child process's output, or None if it passed."""
    steps = dict(re.findall(r"^trial (\w+): ?(.*)$", output, re.MULTILINE))
    platform = steps.get("platform")
    if "passed" in steps:
        return None
    if platform in ("offscreen", "minimal"):
        return f"The window needs OpenGL, which Qt's {platform} platform lacks: unset QT_QPA_PLATFORM"
    if platform:
        found = f"has only {steps['opengl']}" if "opengl" in steps else "has none"
        return (
            f"The window needs OpenGL 2.1 with float and array textures, and this display {found}: "
            "install a graphics driver, or Mesa"
        )
    if "could not connect to display" in output:
        return f"There is no display to open the window on, as DISPLAY={os.environ.get('DISPLAY', '')} does not answer"
    if library := _MISSING_LIBRARY.search(output):
        return f"Qt cannot start without the system library {library[1]}: install the package that holds it"
    if "unloadable" in steps:
        return f"Qt cannot be loaded: {steps['unloadable'].rstrip('.')}"
    wanted = os.environ.get("QT_QPA_PLATFORM")
    return f"Qt cannot start its platform plugin{f' {wanted!r}, which QT_QPA_PLATFORM names' if wanted else ''}"
