"""Start-up makes a great many objects that last, and no garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collecting() -> Iterator[None]:
    """Searching them over and over would take a fifth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def made_to_last() -> Iterator[None]:
    """No later collection searches them either, which would stall a frame. Only for our own process."""
    with without_collecting():
        yield
        gc.freeze()
