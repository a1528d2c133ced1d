"""Simulates a network that loses, delays, reorders, duplicates and corrupts datagrams."""

import asyncio
import heapq
import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from app.failures import BadInputError
from protocol.link import Datagram

Address = tuple[str, int]
Deliver = Callable[[Datagram, Address], None]


@dataclass(frozen=True)
class NetworkConditions:
    """How bad a network is. `delay` and `jitter` are seconds, and the other faults are shares of the datagrams."""

    loss: float = 0.0
    delay: float = 0.0
    jitter: float = 0.0
    duplication: float = 0.0
    corruption: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("loss", "duplication", "corruption"):
            if not 0 <= getattr(self, name) <= 1:
                raise BadInputError(f"The network's {name} is a share from 0 to 1, not {getattr(self, name)}.")
        for name in ("delay", "jitter"):
            if not 0 <= getattr(self, name) < math.inf:
                raise BadInputError(f"The network's {name} must be 0 seconds or more, not {getattr(self, name)}.")


class SimulatedPath:
    """One direction of a simulated network. With constant conditions and no jitter, datagrams stay in order."""

    def __init__(self, conditions: NetworkConditions, direction: str) -> None:
        self.conditions = conditions
        self.outage_until = -math.inf
        self._random = Random(f"{direction} {conditions.seed}")
        self._in_flight: list[tuple[float, int, Datagram, Address]] = []
        self._order = itertools.count()

    @property
    def deadline(self) -> float:
        return self._in_flight[0][0] if self._in_flight else math.inf

    def put(self, datagram: Datagram, address: Address, now: float) -> list[float]:
        """Sends a datagram along the path. Returns when each copy of it will arrive: none, if it is lost."""
        conditions, times = self.conditions, []
        if now < self.outage_until or self._happens(conditions.loss):
            return []
        for _ in range(1 + self._happens(conditions.duplication)):
            arrival = now + conditions.delay + (self._random.uniform(0, conditions.jitter) if conditions.jitter else 0)
            copy = self._corrupted(datagram) if datagram.data and self._happens(conditions.corruption) else datagram
            heapq.heappush(self._in_flight, (arrival, next(self._order), copy, address))
            times.append(arrival)
        return times

    def arrivals(self, now: float) -> Iterator[tuple[Datagram, Address]]:
        while self.deadline <= now:
            yield heapq.heappop(self._in_flight)[2:]

    def _happens(self, share: float) -> bool:
        return share > 0 and self._random.random() < share

    def _corrupted(self, datagram: Datagram) -> Datagram:
        """Returns a copy with one bit flipped."""
        data = bytearray(datagram.data)
        data[self._random.randrange(len(data))] ^= 1 << self._random.randrange(8)
        return datagram._replace(data=bytes(data))


def simulate(network: NetworkConditions | None, direction: str, deliver: Deliver) -> Deliver:
    """Wraps `deliver` so that datagrams cross a simulated path first."""
    if network is None:
        return deliver
    path, loop = SimulatedPath(network, direction), asyncio.get_running_loop()

    def deliver_due(now: float) -> None:
        for datagram, address in path.arrivals(now):
            deliver(datagram, address)

    def put(datagram: Datagram, address: Address) -> None:
        for arrival in path.put(datagram, address, loop.time()):
            loop.call_at(arrival, deliver_due, arrival)

    return put
