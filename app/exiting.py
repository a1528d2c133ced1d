"""Ends the process, even if a script has left threads or tasks that will not end."""

import atexit
import gc
import io
import os
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from app.terminal import warn

if TYPE_CHECKING:
    import asyncio

_THREAD_GRACE = 1.0
"""Seconds that threads get to finish once the command has."""
_CLEANUP_LIMIT = 3.0

abandoned_tasks: "list[asyncio.Task[object]]" = []
"""Tasks that ignored their cancellation. Python's own shutdown would resume them, and they could loop for ever."""


def ensure_exit(code: int) -> None:
    """Exits with `code` if a thread or a task would hold up Python's own shutdown. Otherwise it returns."""
    for stop_pools in getattr(threading, "_threading_atexits", ()):  # They end the executors' idle workers.
        threading.Thread(target=stop_pools, daemon=True).start()
    threads = [each for each in threading.enumerate() if each is not threading.current_thread() and not each.daemon]
    deadline = time.monotonic() + _THREAD_GRACE
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    names = [f"the thread {each.name}" for each in threads if each.is_alive()]
    names += [f"the task {each.get_name()}" for each in abandoned_tasks]
    if names:
        warn(f"acdream: Exiting without waiting for {', '.join(names)}.")
        exit_now(code)


def flush_open_files() -> None:
    """Flushes files that were never closed. Python's own shutdown misses those that start-up froze."""
    gc.unfreeze()  # Frozen objects are not listed.
    for each in gc.get_objects():
        if type(each) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with suppress(OSError, ValueError):
                if each.writable():
                    each.flush()


def exit_now(code: int) -> NoReturn:
    """Runs the `atexit` functions, flushes open files, and ends the process. Once Qt is loaded, use the main thread."""
    threading.Timer(_CLEANUP_LIMIT, os._exit, [code]).start()  # Whatever is stuck may hold a lock that this needs.
    atexit._run_exitfuncs()
    flush_open_files()
    os._exit(code)
