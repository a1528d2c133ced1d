"""Reassembles the messages in captured packets, leaving out repeats."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from protocol.capture.connections import ConnectionTracker
from protocol.capture.frames import Address
from protocol.capture.streams import Stream, is_numbered
from protocol.codec import Direction
from protocol.link.fragments import MAX_WAITING_FRAGMENTS, Reassembler
from protocol.link.packet import RETRANSMISSION, Fragment, Packet
from protocol.tuples import new_tuple

REMEMBERED_FRAGMENTS = 100_000
"""A duplicate fragment is recognised if fewer than this many others came since the original."""


class CapturedMessage(NamedTuple):
    time: float
    """Seconds since the file's first record."""
    packet: int
    """The record that completed the message, counted from 1."""
    direction: Direction
    body: bytes
    queue: int
    fragments: int
    number: int
    """The sender's message number. Messages can finish out of this order; a live receiver would restore it."""
    connection: int
    """The connection's index, counted from 0 in the order of each connection's first message."""
    lateness: float = 0.0
    """Seconds by which a server's message was delayed because a packet was lost and resent."""
    is_numbered: bool = True
    """False for a retail server's message, whose number does not give its order."""
    clock_offset: float | None = None
    """What to add to a time to get the server's clock. None before the connection's first TimeSync."""


class MessageBatch(NamedTuple):
    """The messages that one packet completed. A search rules most of them out before anything is made of them."""

    time: float
    packet: int
    direction: Direction
    connection: int
    lateness: float
    is_numbered: bool
    clock_offset: float | None
    whole: list[Fragment]
    """Each message's last fragment, with the whole body as its data."""

    def messages(self) -> list[CapturedMessage]:
        time, packet, direction, connection, lateness, numbered, offset, whole = self
        return [
            new_tuple(
                CapturedMessage,
                (time, packet, direction, body, queue, parts, number, connection, lateness, numbered, offset),
            )
            for number, parts, _, queue, body, _ in whole
        ]


class MessageAssembler:
    def __init__(self) -> None:
        self.tracker = ConnectionTracker()
        self._recent: defaultdict[Stream, set[int]] = defaultdict(set)
        self._older: dict[Stream, set[int]] = {}
        """The hashes of the fragments before those in `_recent`."""
        self._recent_count = 0
        self._abandoned_messages = 0
        self.connections_with_messages = 0
        self.corrupted_packets = self.first_corrupted = 0
        """How many packets were resent with other contents, and the record of the first such copy."""

    @property
    def unfinished_messages(self) -> int:
        return self._abandoned_messages + self.tracker.waiting_messages

    def add(
        self, packet: Packet, source: Address, destination: Address, record: int, time: float
    ) -> MessageBatch | None:
        """Adds a packet, and returns the messages that it completes, if any."""
        located = self.tracker.locate(packet, source, destination, record, time)
        if located is None or not packet.fragments:
            return None
        link, direction = located
        connection, stream = link.connection, link.streams[direction]
        numbered, lateness = is_numbered(packet, direction), 0.0
        if direction == "s2c":
            lateness, connection.is_retail = time - stream.send_times.estimate(packet, time), not numbered
        if not (whole := self._complete(stream, packet.fragments)):
            return None
        if connection.index is None:
            connection.index = self.connections_with_messages
            self.connections_with_messages += 1
        stream.count_messages(whole, numbered)
        if packet.flags & RETRANSMISSION and stream.has_first_copy(packet.sequence):
            self.corrupted_packets += 1
            self.first_corrupted = self.first_corrupted or record
        values = time, record, direction, connection.index, lateness, numbered, connection.clock_offset, whole
        return new_tuple(MessageBatch, values)

    def _complete(self, stream: Stream, fragments: Sequence[Fragment]) -> list[Fragment]:
        """Adds the fragments that are new, and returns the messages that they complete."""
        if self._recent_count >= REMEMBERED_FRAGMENTS:
            self._older, self._recent, self._recent_count = self._recent, defaultdict(set), 0
        recent, older, whole = self._recent[stream], self._older.get(stream, ()), []
        known = len(recent)
        for fragment in fragments:
            # A repeat is known by its content, since retail uses a number for many messages.
            if (fingerprint := hash(fragment)) in recent or fingerprint in older:
                continue
            recent.add(fingerprint)
            if fragment.parts == 1:
                whole.append(fragment)
            elif (body := self._join(stream.reassembler, fragment)) is not None:
                whole.append(fragment._replace(data=body))
        self._recent_count += len(recent) - known
        return whole

    def _join(self, reassembler: Reassembler, fragment: Fragment) -> bytes | None:
        body = reassembler.add(fragment)
        while reassembler.waiting_fragments > MAX_WAITING_FRAGMENTS:
            reassembler.drop_oldest()
            self._abandoned_messages += 1
        return body
