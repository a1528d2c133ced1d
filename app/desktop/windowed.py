"""Plays with a window: the UI on the main thread, and the actors on a loop of their own in another."""

import asyncio
import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from actors.messages.interaction import Toast
from actors.runtime.bus import Bus
from app.config.settings_file import SettingsFile, settings_path
from app.desktop.startup import starting_up
from app.failures import BadInputError
from app.terminal import stop_signals, warn

Play = Callable[[Bus], Coroutine[Any, Any, None]]
LoopFactory = Callable[[], asyncio.AbstractEventLoop]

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
            application = Application(title, send=actors.publish, leave=actors.cancel, settings=settings)
        stack.callback(application.close)
        stack.enter_context(_on_interrupt(application.request_close))

        def show_error(text: str) -> None:
            warn(text)
            application.post(Toast(text=text))

        if settings:
            settings.on_error = show_error
        for text in early_errors:
            show_error(text)
        for kind in application.subscribed_types:
            actors.bus.tap(kind, application.post)
        finished = actors.start(play)
        application.run_until(finished)
        if finished.result() and screenshot:
            _save(screenshot, application.screenshot())


class _ActorThread:
    def __init__(self, loop_factory: LoopFactory) -> None:
        self.bus = Bus()
        self._runner = asyncio.Runner(loop_factory=loop_factory)
        self._loop = self._runner.get_loop()
        self._thread: threading.Thread | None = None
        self._task: asyncio.Task[None] | None = None

    def start(self, play: Play) -> Future[bool]:
        """Starts `play` on the thread. The future holds whether it ran to its end, or the error that it raised."""
        outcome: Future[bool] = Future()

        async def main() -> None:
            await play(self.bus)

        def run(task: asyncio.Task[None]) -> None:
            try:
                self._loop.run_until_complete(task)
            except asyncio.CancelledError:
                outcome.set_result(False)
            except BaseException as error:
                outcome.set_exception(error)
            else:
                outcome.set_result(not task.cancelling())

        self._task = self._loop.create_task(main())
        self._thread = threading.Thread(target=run, args=(self._task,), name="actors")
        self._thread.start()
        return outcome

    def publish(self, message: BaseModel) -> None:
        self._loop.call_soon_threadsafe(self.bus.publish, message)

    def cancel(self) -> None:
        if self._task:
            self._loop.call_soon_threadsafe(self._task.cancel)

    def close(self) -> None:
        """Cancels `play` and waits for it, so that it logs off even if the window has failed."""
        if self._thread:
            self.cancel()
            self._thread.join()
        self._runner.close()


@contextlib.contextmanager
def _on_interrupt(handle: Callable[[], None]) -> Iterator[None]:
    before = {number: signal.signal(number, lambda *_: handle()) for number in (signal.SIGINT, *stop_signals())}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _save(path: Path, png: bytes) -> None:
    try:
        path.write_bytes(png)
    except OSError as error:
        raise BadInputError(f"Cannot write the screenshot {path}: {error.strerror}.") from None
