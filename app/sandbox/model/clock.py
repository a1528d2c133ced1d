"""The world's clock. It schedules on ACE's 60 Hz grid, but skips the ticks that have nothing to do."""

import heapq
import itertools
import math
from collections.abc import Callable
from enum import IntEnum

from app.sandbox.model.faults import logging_exceptions

TICK_RATE = 60

Action = Callable[[], object]


class _Phase(IntEnum):
    PHYSICS = 0
    ACTIONS = 1


def _whole_ticks(seconds: float) -> int:
    # Rounded first, because a time on the grid can come out a hair under its tick.
    return math.floor(round(seconds * TICK_RATE, 4))


class Clock:
    def __init__(self, now: float) -> None:
        self._tick = _whole_ticks(now)
        self._due: list[tuple[int, _Phase, int, Action]] = []
        self._order = itertools.count()

    @property
    def now(self) -> float:
        return self._tick / TICK_RATE

    @property
    def deadline(self) -> float:
        return self._due[0][0] / TICK_RATE if self._due else math.inf

    def after(self, seconds: float, action: Action) -> None:
        """Schedules an action on the first tick past the delay, as ACE does: 0.1 s takes 7 ticks, and 0 takes 1."""
        heapq.heappush(self._due, (self._tick + _whole_ticks(seconds) + 1, _Phase.ACTIONS, next(self._order), action))

    def in_physics(self, ticks: int, action: Action) -> None:
        """Schedules an action in a tick's physics phase, which runs before that tick's other actions."""
        heapq.heappush(self._due, (self._tick + ticks, _Phase.PHYSICS, next(self._order), action))

    def advance(self, now: float) -> None:
        last = _whole_ticks(now)
        while self._due and self._due[0][0] <= last:
            self._tick, _, _, action = heapq.heappop(self._due)
            with logging_exceptions("a timed action"):
                action()
        self._tick = max(self._tick, last)
