"""A capture file as a stream of typed messages."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from protocol.capture import read_messages
from protocol.messages import Direction, Message, Unreadable, decode


@dataclass(frozen=True, slots=True)
class Record:
    time: float
    """Seconds since the file's first packet."""
    packet: int
    """The packet that completed the message, counted from 1 as Wireshark does."""
    direction: Direction
    connection: int
    """Tells apart the connections in one file."""
    body: bytes = field(repr=False)
    """Exactly as captured, so it can hold a password: pass it through `redact` before showing it."""
    message: Message | Unreadable


def read_capture(path: str | os.PathLike[str], on_warning: Callable[[str], None] | None = None) -> Iterator[Record]:
    """Streams the messages in the order in which they finish. Raises `CaptureError` on the first read."""
    for captured in read_messages(path, on_warning):
        message = decode(captured.body, captured.direction)
        yield Record(captured.time, captured.packet, captured.direction, captured.connection, captured.body, message)
