"""Reorders a capture's messages as a client would, holding each back until those numbered before it have arrived."""

from collections.abc import Iterator

from protocol.capture.connections import CapturedMessage

MAX_WAIT = 15.0
"""Seconds for which messages wait for an earlier one. One that arrives after that is delivered out of order."""
MAX_WAITING = 4_000
_RESTART_THRESHOLD = 40
"""After this number, a 0 or 1 means a new login. No server sends so many before the client answers its first."""


class DeliveryOrder:
    """Gives one connection's messages the order and the times in which a client would have delivered them."""

    def __init__(self) -> None:
        self._waiting: list[CapturedMessage] = []
        self._highest = {"c2s": 0, "s2c": 0}
        self._delivered_at = 0.0

    def add(self, message: CapturedMessage) -> Iterator[CapturedMessage]:
        """Adds a message, and yields those whose place in the order is now final."""
        if message.number <= 1 and self._highest[message.direction] > _RESTART_THRESHOLD:
            # Numbers start again after a login whose handshake the capture missed.
            self._highest = dict.fromkeys(self._highest, 0)
            yield from self.finish()
        self._highest[message.direction] = max(self._highest[message.direction], message.number)
        self._waiting.append(message)
        if len(self._waiting) >= 2 * MAX_WAITING or message.time - self._waiting[0].time > 2 * MAX_WAIT:
            yield from self._release(before=message.time - MAX_WAIT)

    def finish(self) -> Iterator[CapturedMessage]:
        return self._release(before=float("inf"))

    def _release(self, before: float) -> Iterator[CapturedMessage]:
        ordered = []
        for direction in ("c2s", "s2c"):
            time, packet = self._delivered_at, 0
            sent = [each for each in self._waiting if each.direction == direction]
            for each in sorted(sent, key=lambda each: each.number):
                time, packet = max(time, each.time), max(packet, each.packet)
                ordered.append((time, packet, each))
        ordered.sort(key=lambda entry: entry[:2])
        count = max(sum(time < before for time, _, _ in ordered), len(ordered) - MAX_WAITING)
        self._waiting = [_held_until(time, each) for time, _, each in ordered[count:]]
        for time, _, each in ordered[:count]:
            self._delivered_at = time
            yield _held_until(time, each)


def _held_until(time: float, message: CapturedMessage) -> CapturedMessage:
    wait = time - message.time
    return message._replace(time=time, lateness=message.lateness + wait) if wait > 0 else message
