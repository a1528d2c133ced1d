"""Pauses garbage collection during start-up, which creates many long-lived objects and no garbage."""

import gc
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread


@contextmanager
def gc_paused() -> Iterator[None]:
    """Disables garbage collection during the block, since collecting would take a fifth of the start-up time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def starting_up() -> Iterator[None]:
    """Pauses garbage collection, then freezes all objects, since scanning them would stall a frame. Not for libraries.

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
