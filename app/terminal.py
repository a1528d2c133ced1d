"""Writing to the terminal, and running without a window."""

import asyncio
import contextlib
import signal
import sys
from collections.abc import Coroutine
from typing import Any


def printable(text: str) -> str:
    """Text from a server must not be able to drive the terminal."""
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def tell(text: str) -> None:
    print(printable(text), flush=True)


def warn(text: str) -> None:
    """Standard error may lead to the very disk whose filling is the news."""
    with contextlib.suppress(OSError):
        print(printable(text), file=sys.stderr, flush=True)


def stop_signals() -> list[signal.Signals]:
    """Besides Ctrl+C: a request to end, and the terminal's closing, unless `nohup` or Windows rules that out."""
    hang_up = getattr(signal, "SIGHUP", None)
    return [signal.SIGTERM, *([hang_up] if hang_up and signal.getsignal(hang_up) is not signal.SIG_IGN else [])]


def run_headless(work: Coroutine[Any, Any, None]) -> None:
    """Ctrl+C or a signal to stop cancels the work and lets it clean up, which is when it logs off."""

    async def cancellable() -> None:
        task = asyncio.ensure_future(work)
        with contextlib.suppress(NotImplementedError):  # on Windows
            for number in stop_signals():
                asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        await task

    with (
        contextlib.suppress(KeyboardInterrupt, asyncio.CancelledError),
        asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
    ):
        runner.run(cancellable())
