"""One direction of a network that loses and delays."""

import math
from collections import deque
from collections.abc import Iterator
from random import Random
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Line(Generic[Item]):
    """What is not lost comes out in the order in which it went in."""

    def __init__(self, loss: float, delay: float, random: Random) -> None:
        self._loss = loss
        self._delay = delay
        self._random = random
        self._in_flight: deque[tuple[float, Item]] = deque()

    @property
    def deadline(self) -> float:
        return self._in_flight[0][0] if self._in_flight else math.inf

    def put(self, item: Item, now: float) -> None:
        if self._random.random() >= self._loss:
            self._in_flight.append((now + self._delay, item))

    def arrivals(self, now: float) -> Iterator[Item]:
        while self.deadline <= now:
            yield self._in_flight.popleft()[1]
