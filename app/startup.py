"""Pauses garbage collection during start-up, which creates many long-lived objects and no garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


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
    """Pauses garbage collection, then freezes all objects, whose scan would stall a frame. Not for libraries."""
    with gc_paused():
        yield
        gc.freeze()
