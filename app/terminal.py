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


def run_headless(work: Coroutine[Any, Any, None]) -> None:
    """Ctrl+C or SIGTERM cancels the work and lets it clean up, which is when it logs off."""

    async def cancellable() -> None:
        task = asyncio.ensure_future(work)
        with contextlib.suppress(NotImplementedError):  # on Windows
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        await task

    with (
        contextlib.suppress(KeyboardInterrupt, asyncio.CancelledError),
        asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner,
    ):
        runner.run(cancellable())
