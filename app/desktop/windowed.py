"""Plays with a window: the UI on the main thread, and the actors on a loop of their own in another."""

import asyncio
import contextlib
import sys
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, InvalidStateError
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from actors.messages.interaction import Toast
from actors.runtime.bus import Bus
from app.capture.search.service import SearchService
from app.config.settings_file import SettingsFile, settings_path
from app.failures import BadInputError
from app.main_loop import LoopFactory, MainLoop, on_stop_signal
from app.startup import starting_up
from app.terminal import warn

Play = Callable[[Bus], Coroutine[Any, Any, None]]

_SWITCH_INTERVAL = 0.001
"""Seconds between thread switches. Every OpenGL call releases the GIL, and by default may wait 5 ms to regain it."""


def run_window(
    play: Play, *, title: str, screenshot: Path | None = None, loop_factory: LoopFactory = asyncio.SelectorEventLoop
) -> None:
    """Shows the window until `play` ends. Closing the window, Ctrl+C and a signal to stop each cancel it.

    With `screenshot`, the whole window is saved there when `play` returns.
    """
    from ui.desktop import DesktopError, checking_desktop, load_qt

    try:
        with starting_up(), checking_desktop():
            load_qt()
            from ui.application import Application
    except DesktopError as error:
        raise BadInputError(str(error)) from None

    sys.setswitchinterval(_SWITCH_INTERVAL)
    early_errors: list[str] = []
    settings = None if screenshot else SettingsFile(settings_path(), early_errors.append)
    with contextlib.ExitStack() as stack:
        actors = stack.enter_context(contextlib.closing(_ActorThread(loop_factory)))
        with starting_up():
            application = Application(title, send=actors.publish, leave=actors.loop.stop, settings=settings)
        stack.callback(application.close)
        stack.enter_context(on_stop_signal(application.request_close))

        def show_error(text: str) -> None:
            warn(text)
            application.post(Toast(text=text))

        if settings:
            settings.on_error = show_error
        for text in early_errors:
            show_error(text)
        for kind in application.subscribed_types:
            actors.bus.tap(kind, application.post)
        stack.callback(SearchService(actors.bus, application.post).close)
        finished = actors.start(play)
        application.run_until(finished)
        if finished.result() and screenshot:
            _save(screenshot, application.screenshot())


class _ActorThread:
    def __init__(self, loop_factory: LoopFactory) -> None:
        self.bus = Bus()
        self.loop = MainLoop(loop_factory, abandon=self._abandon)
        self._outcome: Future[bool] = Future()

    def start(self, play: Play) -> Future[bool]:
        """Starts `play` on the thread. The future holds whether it ran to its end, or the error that it raised."""

        def run() -> None:
            with contextlib.suppress(InvalidStateError):  # It was abandoned, and has ended after all.
                try:
                    self._outcome.set_result(self.loop.run(play(self.bus)))
                except BaseException as error:
                    self._outcome.set_exception(error)

        self._outcome.set_running_or_notify_cancel()
        threading.Thread(target=run, name="actors").start()
        return self._outcome

    def publish(self, message: BaseModel) -> None:
        self.loop.call(self.bus.publish, message)

    def close(self) -> None:
        """Stops `play` and waits for it, so that it logs off even if the window has failed."""
        if self._outcome.running():
            self.loop.stop()
            self._outcome.exception()

    def _abandon(self) -> None:
        with contextlib.suppress(InvalidStateError):
            self._outcome.set_result(False)


def _save(path: Path, png: bytes) -> None:
    try:
        path.write_bytes(png)
    except OSError as error:
        raise BadInputError(f"Cannot write the screenshot {path}: {error.strerror}.") from None
