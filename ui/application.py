"""Qt, its event loop and the one window, as the command line sees them."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import qasync
from pydantic import BaseModel
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtWidgets import QApplication

from ui.switchboard import Mailbox, Send, Switchboard
from ui.theme import apply_theme
from ui.window import Window

_SIGNAL_CHECK = 0.2
"""Python handles a signal only while it runs, which it never does in an idle Qt loop."""


def qt_application() -> QApplication:
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
        application = QApplication(["acdream"])
        application.setQuitOnLastWindowClosed(False)
        apply_theme(application)
    return application


class Application:
    """`post` and `ask_to_leave` may be called from anywhere; the rest belongs to the main thread."""

    def __init__(self, title: str, *, send: Send, leave: Callable[[], None]) -> None:
        self._loop: asyncio.AbstractEventLoop = qasync.QEventLoop(qt_application())
        self._mailbox = Mailbox()
        self._board = Switchboard(send)
        self._window = Window(title, self._board, leave)
        self._window.show()

    @property
    def wanted(self) -> tuple[type[BaseModel], ...]:
        return self._board.wanted

    def post(self, message: BaseModel) -> None:
        if self._mailbox.put(message):
            self._loop.call_soon_threadsafe(self._deliver)

    def ask_to_leave(self) -> None:
        self._loop.call_soon_threadsafe(self._window.close)

    def run_until(self, outcome: Future[Any]) -> None:
        async def wait() -> None:
            ended = self._loop.create_future()
            outcome.add_done_callback(lambda _: self._loop.call_soon_threadsafe(ended.set_result, None))
            while not ended.done():
                await asyncio.wait([ended], timeout=_SIGNAL_CHECK)

        self._loop.run_until_complete(wait())
        self._deliver()

    def screenshot(self) -> bytes:
        """The whole window as a PNG, with every movement finished."""
        buffer = QBuffer()
        self._window.portrait().save(buffer, "PNG")
        return bytes(buffer.data().data())

    def close(self) -> None:
        self._window.dispose()
        self._loop.close()

    def _deliver(self) -> None:
        for message in self._mailbox.take():
            self._board.deliver(message)
