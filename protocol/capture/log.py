"""A log of numbered messages, stored as bytes and decoded on demand."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from protocol.capture.masking import mask_speech
from protocol.codec.display import format_record, json_fields
from protocol.codec.message import identify
from protocol.messages import Direction, Message, Unreadable, decode, redact
from protocol.messages.chat import Talk

_NAME_WIDTH = 33
"""The length of the longest message name."""
_ACTION = Talk.opcode.to_bytes(4, "little")


def without_password(body: bytes, direction: Direction) -> bytes:
    if direction == "s2c":
        return mask_speech(body)
    could_hold_one = body.startswith(_ACTION) and (b"@" in body or b"/" in body)
    return redact(body, decode(body, direction)) if could_hold_one else body


@dataclass
class LoggedMessage:
    number: int
    time: float
    direction: Direction
    body: bytes = field(repr=False)
    packet: int | None = None
    """In a capture, the packet that completed it."""
    stale: str | None = None
    """Why the client ignored it, if it did."""
    lateness: float = 0.0

    @cached_property
    def message(self) -> Message | Unreadable:
        return decode(self.body, self.direction)

    @property
    def declared_as(self) -> type[Message] | None:
        return identify(self.body, self.direction)[2]

    @property
    def name(self) -> str:
        return declared.__name__ if (declared := self.declared_as) else "Unknown"

    @property
    def error(self) -> str | None:
        return None if isinstance(self.message, Message) else self.message.error

    def details(self) -> str:
        message = self.message
        if isinstance(message, Message):
            return format_record(message)
        codes = {"opcode": message.opcode, "sub_opcode": message.sub_opcode}
        known = "".join(f"{name}=0x{code:04X} " for name, code in codes.items() if code is not None)
        return f"{known}error={message.error!r} hex={redact(self.body, message).hex()}"

    def as_text(self) -> str:
        place = self.number if self.packet is None else self.packet
        return f"{self.time:9.3f} {place:6} {self.direction} {self.name:{_NAME_WIDTH}} {self.details()}".rstrip()

    def as_json(self) -> dict[str, Any]:
        message = self.message
        return {
            "time": self.time,
            "packet": self.packet,
            "direction": self.direction,
            "opcode": message.opcode,
            "sub_opcode": message.sub_opcode,
            "name": self.name,
            "hex": redact(self.body, message).hex(),
            "fields": json_fields(message) if isinstance(message, Message) else {},
            "error": self.error,
        }


class MessageLog:
    """Stores messages with their passwords masked, at 25 bytes each besides the body.

    One thread may append while others read. Only a log that nobody else reads may be trimmed.
    """

    shared_by_copies = True

    def __init__(self, first: int = 0) -> None:
        self.first = first
        self.stale: dict[int, str] = {}
        """Why the client ignored a message, by message number."""
        self._bodies = bytearray()
        self._trimmed = 0
        self._ends = array("Q")
        self._from_server = bytearray()
        self._packets = array("I")
        self._lateness = array("f")
        self.times = array("d")

    def __len__(self) -> int:
        return len(self.times)

    def __contains__(self, number: int) -> bool:
        return self.first <= number < self.end

    def __iter__(self) -> Iterator[LoggedMessage]:
        return map(self.__getitem__, range(self.first, self.end))

    def __getitem__(self, number: int) -> LoggedMessage:
        if number not in self:
            raise IndexError(f"message {number} is not in the log")
        index = number - self.first
        start = self._ends[index - 1] - self._trimmed if index else 0
        body = bytes(self._bodies[start : self._ends[index] - self._trimmed])
        direction: Direction = "s2c" if self._from_server[index] else "c2s"
        packet = self._packets[index] or None
        return LoggedMessage(
            number, self.times[index], direction, body, packet, self.stale.get(number), self._lateness[index]
        )

    @property
    def end(self) -> int:
        """The number that the next message gets."""
        return self.first + len(self.times)

    @property
    def size(self) -> int:
        """The total size of the bodies, in bytes."""
        return len(self._bodies)

    def append(self, time: float, direction: Direction, body: bytes, packet: int = 0, lateness: float = 0.0) -> None:
        self._bodies += without_password(body, direction)
        self._ends.append(self._trimmed + len(self._bodies))
        self._from_server.append(direction == "s2c")
        self._packets.append(packet)
        self._lateness.append(lateness)
        self.times.append(time)  # Last, since this makes the message visible to reader threads.

    def drop_oldest(self, count: int) -> None:
        if count := min(count, len(self)):
            del self._bodies[: self._ends[count - 1] - self._trimmed]
            self._trimmed = self._ends[count - 1]
            for column in (self._ends, self._from_server, self._packets, self._lateness, self.times):
                del column[:count]
            self.first += count
            self.stale = {number: reason for number, reason in self.stale.items() if number >= self.first}
