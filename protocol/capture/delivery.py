"""Reorders a capture's messages as a client would, holding each back until those that come before it have arrived.

ACE and every client number their messages from one counter. Retail's servers did not. A lasting message took its
number from a counter that all the server's players shared. An ephemeral one, with its id's top bit set, took the
number of the value that it updates, such as one creature's position. So the original client applied them as they
arrived, and put only game events in order, by their own sequence numbers.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from protocol.capture.connections import CapturedMessage
from protocol.codec import GameEvent
from protocol.messages.login import ServerReady

MAX_WAIT = 15.0
"""Seconds for which messages wait for an earlier one. One that arrives after that is delivered out of order."""
MAX_WAITING = 4_000
_RESTART_THRESHOLD = 40
"""After this number, a 0 or 1 means a new login. No server sends so many before the client answers its first."""
_EVENT, _SERVER_READY = (kind.opcode.to_bytes(4, "little") for kind in (GameEvent, ServerReady))


class DeliveryOrder:
    """Gives one connection's messages the order and the times in which a client would have delivered them."""

    def __init__(self) -> None:
        self._waiting: list[CapturedMessage] = []
        self._highest = {"c2s": 0, "s2c": 0}
        self._delivered_at = 0.0

    def add(self, message: CapturedMessage) -> Iterator[CapturedMessage]:
        """Adds a message, and yields those whose place in the order is now final."""
        if not message.is_numbered:
            if message.body.startswith(_SERVER_READY):  # The next character's events are numbered from 1.
                yield from self.finish()
        elif message.number <= 1 and self._highest[message.direction] > _RESTART_THRESHOLD:
            # Numbers start again after a login whose handshake the capture missed.
            self._highest = dict.fromkeys(self._highest, 0)
            yield from self.finish()
        else:
            self._highest[message.direction] = max(self._highest[message.direction], message.number)
        self._waiting.append(message)
        if len(self._waiting) >= 2 * MAX_WAITING or message.time - self._waiting[0].time > 2 * MAX_WAIT:
            yield from self._release(before=message.time - MAX_WAIT)

    def finish(self) -> Iterator[CapturedMessage]:
        return self._release(before=float("inf"))

    def _release(self, before: float) -> Iterator[CapturedMessage]:
        series: dict[Hashable, list[tuple[int, int, CapturedMessage]]] = defaultdict(list)
        for arrival, message in enumerate(self._waiting):
            name, place = _place_in_series(message) or (None, arrival)
            series[name].append((place, arrival, message))
        ordered = []
        for members in series.values():
            time, latest = self._delivered_at, 0
            for _, arrival, message in sorted(members):
                time, latest = max(time, message.time), max(latest, arrival)
                ordered.append((time, latest, message))
        ordered.sort(key=lambda entry: entry[:2])
        count = max(sum(time < before for time, _, _ in ordered), len(ordered) - MAX_WAITING)
        self._waiting = [_held_until(time, each) for time, _, each in ordered[count:]]
        for time, _, each in ordered[:count]:
            self._delivered_at = time
            yield _held_until(time, each)


def _place_in_series(message: CapturedMessage) -> tuple[Hashable, int] | None:
    """Returns the series of messages that this one is ordered among, and its place there. None if it has no order."""
    if message.is_numbered:
        return message.direction, message.number
    if message.body.startswith(_EVENT):
        return message.body[:8], int.from_bytes(message.body[8:12], "little")
    return None


def _held_until(time: float, message: CapturedMessage) -> CapturedMessage:
    wait = time - message.time
    return message._replace(time=time, lateness=message.lateness + wait) if wait > 0 else message
