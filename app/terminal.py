"""Prints to the terminal, and runs a coroutine without a window."""

import asyncio
import contextlib
import signal
import sys
from collections.abc import Coroutine
from typing import Any


def printable(text: str) -> str:
    """Escapes control characters, so that text from a server cannot drive the terminal."""
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def echo(text: str) -> None:
    print(printable(text), flush=True)


def warn(text: str) -> None:
    """Prints a line to standard error. Failure is ignored: the warning may be about that very disk being full."""
    with contextlib.suppress(OSError):
        print(printable(text), file=sys.stderr, flush=True)


def stop_signals() -> list[signal.Signals]:
    """Returns the signals besides Ctrl+C that stop the client: SIGTERM, and SIGHUP except under `nohup` or Windows."""
    hang_up = getattr(signal, "SIGHUP", None)
    return [signal.SIGTERM, *([hang_up] if hang_up and signal.getsignal(hang_up) is not signal.SIG_IGN else [])]


def run_headless(work: Coroutine[Any, Any, None]) -> None:
    """Runs `work` on a new event loop. Ctrl+C or a stop signal cancels it, and waits while it logs off."""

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
