"""The Qt application, its event loop and the main window, behind the interface that `app/` uses."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import qasync
from pydantic import BaseModel
from PySide6.QtCore import QBuffer, Qt, QTimer
from PySide6.QtGui import QOffscreenSurface, QOpenGLContext
from PySide6.QtWidgets import QApplication

from ui.bus import MessageQueue, Send, UiBus
from ui.settings import Settings
from ui.theme import apply_theme
from ui.window import Window

_GL_RENDERER = 0x1F01
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render")
_SIGNAL_CHECK_MS = 200
"""How often to wake Python so that it can handle signals: it never runs in an idle Qt loop."""


def qt_application() -> QApplication:
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
        application = QApplication(["acdream"])
        application.setQuitOnLastWindowClosed(False)
        apply_theme(application)
    return application


def _renders_in_software() -> bool:
    context, surface = QOpenGLContext(), QOffscreenSurface()
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return False
    renderer = str(context.functions().glGetString(_GL_RENDERER))
    context.doneCurrent()
    return any(name in renderer for name in _SOFTWARE_RENDERERS)


class Application:
    """Owns the window and its event loop. Only `post` and `request_close` may be called from other threads."""

    def __init__(self, title: str, *, send: Send, leave: Callable[[], None], settings: Settings | None) -> None:
        """Creates and shows the window. Pass `settings=None` for a window that is only for a screenshot."""
        self._loop: asyncio.AbstractEventLoop = qasync.QEventLoop(qt_application())
        self._queue = MessageQueue()
        self._bus = UiBus(send)
        # Antialiasing halves the frame rate of a software renderer.
        self._window = Window(title, self._bus, leave, settings, antialias=not (settings and _renders_in_software()))
        self._window.show()

    @property
    def subscribed_types(self) -> tuple[type[BaseModel], ...]:
        return self._bus.subscribed_types

    def post(self, message: BaseModel) -> None:
        """Queues a message from the actors for delivery on the UI thread."""
        if self._queue.put(message):
            self._loop.call_soon_threadsafe(self._deliver)

    def request_close(self) -> None:
        self._loop.call_soon_threadsafe(self._window.close)

    def run_until(self, outcome: Future[Any]) -> None:
        # No task waits here: one that woke while Qt was handling events inside another would never run again.
        ended = self._loop.create_future()
        outcome.add_done_callback(lambda _: self._loop.call_soon_threadsafe(ended.set_result, None))
        signal_timer = QTimer(interval=_SIGNAL_CHECK_MS)
        signal_timer.timeout.connect(lambda: None)
        signal_timer.start()
        self._loop.run_until_complete(ended)
        signal_timer.stop()
        self._deliver()

    def screenshot(self) -> bytes:
        """Returns the whole window as a PNG, with all animations finished."""
        buffer = QBuffer()
        self._window.screenshot().save(buffer, "PNG")
        return bytes(buffer.data().data())

    def close(self) -> None:
        self._window.dispose()
        self._loop.close()

    def _deliver(self) -> None:
        for message in self._queue.take():
            self._bus.deliver(message)
