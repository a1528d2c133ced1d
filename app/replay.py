"""Chooses what to play from a capture file."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from protocol.capture import CapturedMessage, read_messages
from protocol.messages import decode
from protocol.messages.login import LoginComplete
from protocol.messages.movement import PlayerTeleport, UpdatePosition
from protocol.messages.objects import CreateObject

_SHOW_A_BODY = {kind.opcode.to_bytes(4, "little") for kind in (CreateObject, UpdatePosition)}


@dataclass(frozen=True)
class Recording:
    messages: list[CapturedMessage]

    @property
    def end(self) -> float:
        return self.messages[-1].time

    @property
    def first_sight(self) -> float:
        """When there is first something to draw."""
        return next(
            (each.time for each in self.messages if each.direction == "s2c" and each.body[:4] in _SHOW_A_BODY), 0
        )

    @property
    def last_sight(self) -> float:
        """The end, or just before it if that falls in a teleport, where there is nothing to draw yet."""
        for each in reversed(self.messages):
            message = decode(each.body, each.direction)
            if isinstance(message, PlayerTeleport):
                return max(each.time - 0.2, 0.0)
            if isinstance(message, LoginComplete):
                break
        return self.end


def load_recording(path: Path, warn: Callable[[str], None]) -> Recording:
    """The capture's busiest connection, as its client would have received it."""
    messages = list(read_messages(path, warn))
    sizes = Counter(each.connection for each in messages)
    busiest, size = sizes.most_common(1)[0]
    if len(sizes) > 1:
        warn(f"{path} holds {len(sizes)} connections: replaying the busiest, with {size:,} messages.")
    return Recording(_in_delivery_order([each for each in messages if each.connection == busiest]))


def _in_delivery_order(messages: list[CapturedMessage]) -> list[CapturedMessage]:
    """A capture lists messages as they finish, but a client holds each back until those numbered before it are in."""
    delivered = []
    for direction in ("c2s", "s2c"):
        time = 0.0
        for each in sorted((each for each in messages if each.direction == direction), key=lambda each: each.number):
            time = max(time, each.time)
            delivered.append(each._replace(time=time))
    return sorted(delivered, key=lambda each: each.time)
