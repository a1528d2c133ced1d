"""One direction of a network that loses, delays, reorders, duplicates and corrupts."""

import heapq
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from app.failures import BadInputError
from protocol.link import Datagram

Address = tuple[str, int]


@dataclass(frozen=True)
class NetworkConditions:
    loss: float = 0.0
    delay: float = 0.0
    jitter: float = 0.0
    duplication: float = 0.0
    corruption: float = 0.0

    def __post_init__(self) -> None:
        for name in ("loss", "duplication", "corruption"):
            if not 0 <= getattr(self, name) <= 1:
                raise BadInputError(f"The sandbox's {name} is a share from 0 to 1, not {getattr(self, name)}.")
        for name in ("delay", "jitter"):
            if not 0 <= getattr(self, name) < math.inf:
                raise BadInputError(f"The sandbox's {name} must be 0 seconds or more, not {getattr(self, name)}.")


class Line:
    """In steady weather with no jitter, datagrams come out in the order in which they went in."""

    def __init__(self, weather: NetworkConditions, random: Random) -> None:
        self.weather = weather
        self.dark_until = -math.inf
        self._random = random
        self._in_flight: list[tuple[float, int, Datagram, Address]] = []
        self._order = itertools.count()

    @property
    def deadline(self) -> float:
        return self._in_flight[0][0] if self._in_flight else math.inf

    def put(self, datagram: Datagram, address: Address, now: float) -> None:
        weather = self.weather
        if now < self.dark_until or self._happens(weather.loss):
            return
        for _ in range(1 + self._happens(weather.duplication)):
            arrival = now + weather.delay + (self._random.uniform(0, weather.jitter) if weather.jitter else 0)
            copy = self._corrupted(datagram) if datagram.data and self._happens(weather.corruption) else datagram
            heapq.heappush(self._in_flight, (arrival, next(self._order), copy, address))

    def arrivals(self, now: float) -> Iterator[tuple[Datagram, Address]]:
        while self.deadline <= now:
            yield heapq.heappop(self._in_flight)[2:]

    def _happens(self, share: float) -> bool:
        return share > 0 and self._random.random() < share

    def _corrupted(self, datagram: Datagram) -> Datagram:
        """With one bit flipped."""
        data = bytearray(datagram.data)
        data[self._random.randrange(len(data))] ^= 1 << self._random.randrange(8)
        return datagram._replace(data=bytes(data))
