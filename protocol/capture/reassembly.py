"""Reassembles the messages in captured packets, leaving out repeats."""

from typing import NamedTuple

from protocol.capture.connections import ConnectionTracker
from protocol.capture.frames import Address
from protocol.capture.streams import Direction, is_numbered
from protocol.link.fragments import MAX_WAITING_FRAGMENTS
from protocol.link.packet import Flag, Packet
from protocol.tuples import new_tuple

REMEMBERED_FRAGMENTS = 100_000
"""A duplicate fragment is recognised if fewer than this many others came since the original."""

_RESENT = Flag.RETRANSMISSION.value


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


class MessageAssembler:
    def __init__(self) -> None:
        self.tracker = ConnectionTracker()
        self._recent: set[int] = set()
        self._older: set[int] = set()
        self._abandoned_messages = 0
        self.connections_with_messages = 0
        self.corrupted_packets = self.first_corrupted = 0
        """How many packets were resent with other contents, and the record of the first such copy."""

    @property
    def unfinished_messages(self) -> int:
        return self._abandoned_messages + self.tracker.waiting_messages

    def add(
        self, packet: Packet, source: Address, destination: Address, record: int, time: float
    ) -> list[CapturedMessage]:
        """Adds a packet, and returns the messages that it completes."""
        located = self.tracker.locate(packet, source, destination, record, time)
        if located is None or not packet.fragments:
            return []
        link, direction = located
        connection, stream = link.connection, link.streams[direction]
        reassembler, lateness, offset = stream.reassembler, 0.0, connection.clock_offset
        numbered = is_numbered(packet.fragments[0], direction)
        if direction == "s2c":
            lateness, connection.is_retail = time - stream.send_times.estimate(packet, time), not numbered
        index = self.connections_with_messages if connection.index is None else connection.index
        recent, older = self._fingerprints()
        messages, last_fragments = [], []
        for fragment in packet.fragments:
            # A repeat is known by its content, since retail uses a number for many messages.
            if (fingerprint := hash((stream, fragment))) in recent or fingerprint in older:
                continue
            recent.add(fingerprint)
            number, parts, _, queue, data, _ = fragment
            if (body := data if parts == 1 else reassembler.add(fragment)) is not None:
                values = time, record, direction, body, queue, parts, number, index, lateness, numbered, offset
                messages.append(new_tuple(CapturedMessage, values))
                last_fragments.append(fragment)
        if messages:
            self.connections_with_messages += connection.index is None
            connection.index = index
            stream.count_messages(last_fragments)
            if packet.flags & _RESENT and stream.has_first_copy(packet.sequence):
                self.corrupted_packets += 1
                self.first_corrupted = self.first_corrupted or record
        while reassembler.waiting_fragments > MAX_WAITING_FRAGMENTS:
            reassembler.drop_oldest()
            self._abandoned_messages += 1
        return messages

    def _fingerprints(self) -> tuple[set[int], set[int]]:
        """Returns the hashes of the latest fragments, to which new ones are added, and of those before them."""
        if len(self._recent) >= REMEMBERED_FRAGMENTS:
            self._older, self._recent = self._recent, set()
        return self._recent, self._older
