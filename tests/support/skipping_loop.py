"""An event loop whose clock can skip ahead. Actors read time only from their loop, so they cannot tell."""

import asyncio
import selectors
import time


class _SkippingSelector(selectors.DefaultSelector):
    def __init__(self) -> None:
        super().__init__()
        self._offset = 0.0
        self._frozen: float | None = 0.0  # The clock starts when the loop first waits, so skips are repeatable.
        self._until = 0.0

    def now(self) -> float:
        return time.monotonic() + self._offset if self._frozen is None else self._frozen

    def skip_to(self, when: float) -> None:
        self._frozen, self._until = self.now(), when

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if self._frozen is None or (timeout is None and self._frozen < self._until):
            return super().select(timeout)
        ready = super().select(0)
        if ready or timeout == 0:
            return ready
        if timeout is not None and self._frozen + timeout <= self._until:
            self._frozen += timeout
        else:
            self._offset, self._frozen = max(self._until, self._frozen) - time.monotonic(), None
        return []


class SkippingLoop(asyncio.SelectorEventLoop):
    """While skipping, time passes only by jumping to the next timer: it does not wait for threads or processes."""

    def __init__(self) -> None:
        self._skipper = _SkippingSelector()
        super().__init__(self._skipper)
        self._clock_resolution = 1e-9  # asyncio fires timers this much early, and on Windows it would be 16 ms.

    def time(self) -> float:
        return self._skipper.now()

    def skip_to(self, when: float) -> None:
        """Every timer until then still fires, in order. Afterwards the clock runs at its usual pace."""
        self._skipper.skip_to(when)
