"""Start-up makes a great many objects that last, and no garbage."""

import gc
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread


@contextmanager
def gc_paused() -> Iterator[None]:
    """Searching them over and over would take a fifth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def starting_up() -> Iterator[None]:
    """For our own process alone. No later collection searches what was made, which would stall a frame.

    Ctrl+C ends the process at once: there is nothing to clean up yet, and Qt aborts if its import is interrupted.
    """
    interruptible = current_thread() is main_thread() and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if interruptible:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        with gc_paused():
            yield
            gc.freeze()
    finally:
        if interruptible:
            signal.signal(signal.SIGINT, signal.default_int_handler)
