"""A ring buffer of the latest datagrams, in a few segments of which the oldest is dropped whole."""

import struct
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from app.capture.recording.summary import KeptMessage, Stored, Summary
from app.capture.recording.updating import replay_order
from protocol.capture.writer import Entry, EntryKind
from protocol.codec import Direction
from protocol.link import ClientLink
from protocol.link.fragments import split_message
from protocol.link.packet import SERVER_ID, Flag, MalformedPacket, Packet, make_packet, parse_packet

SEGMENTS = 6
SUMMARY_COMMENT = "The recorder had wrapped: the messages at this instant sum up what came before"

_HEAD = struct.Struct("<dBH")
_HANDSHAKE = Flag.LOGIN_REQUEST | Flag.CONNECT_REQUEST | Flag.CONNECT_RESPONSE


@dataclass(slots=True)
class _Segment:
    summary: list[Stored]
    """The summary of every message delivered before the segment began."""
    first_undelivered: int
    data: bytearray = field(default_factory=bytearray)

    def __iter__(self) -> Iterator[Entry]:
        position = 0
        while position < len(self.data):
            time, kind, size = _HEAD.unpack_from(self.data, position)
            position += _HEAD.size + size
            yield Entry(time, EntryKind(kind), bytes(self.data[position - size : position]))


class Ring:
    def __init__(self, capacity: int, summary: Summary, link: ClientLink) -> None:
        self._segment_size = capacity // SEGMENTS
        self._summary, self._link = summary, link
        self._segments = deque([_Segment([], 0)], maxlen=SEGMENTS)
        self._handshake: list[Entry] | None = None
        """The handshake's packets, saved when the segment that holds them is dropped."""

    @property
    def _is_segment_full(self) -> bool:
        """Whether to start a new segment. One grows while a lost packet is awaited, to keep what is behind it."""
        size = len(self._segments[-1].data)
        return size >= self._segment_size and (size >= self._segment_size * SEGMENTS or not self._link.is_holding_back)

    def add(self, entry: Entry) -> None:
        time, kind, data = entry
        # Only as a datagram arrives is it certain that all that the link has delivered is in the summary.
        if kind is EntryKind.RECEIVED and self._is_segment_full:
            if len(self._segments) == SEGMENTS and self._handshake is None:
                self._handshake = [e for e in self._segments[0] if (packet := _packet(e)) and packet.flags & _HANDSHAKE]
            self._segments.append(_Segment(self._summary.stored(), self._link.next_expected))
        self._segments[-1].data.extend(_HEAD.pack(time, kind, len(data)) + data)

    def entries(self) -> Iterable[Entry]:
        """Returns a snapshot of the entries, which can be iterated later on any thread."""
        *closed, last = self._segments
        segments = [*closed, replace(last, data=last.data.copy())]
        if self._handshake is None:
            return (entry for segment in segments for entry in segment)
        return _after_wrapping(self._handshake, segments[0], segments[1:])


def message_entries(time: float, direction: Direction, number: int, body: bytes, queue: int) -> Iterator[Entry]:
    """Yields a message in made-up packets. They are not keyed, and their sequence number is none that a link uses."""
    kind, sender = (EntryKind.RECEIVED, SERVER_ID) if direction == "s2c" else (EntryKind.SENT, 0)
    for fragment in split_message(number, body, queue):
        yield Entry(time, kind, make_packet(fragments=[fragment])._replace(sequence=1, id=sender, iteration=1).encode())


def _after_wrapping(handshake: list[Entry], before: _Segment, segments: list[_Segment]) -> Iterator[Entry]:
    """Yields the handshake, the summary of the messages before the cut, and then the packets after it."""
    start, cut = next(iter(segments[0])).time, segments[0].first_undelivered
    yield from (entry._replace(time=start) for entry in handshake)
    yield Entry(start, EntryKind.COMMENT, SUMMARY_COMMENT.encode())
    ordered = replay_order([kept for kept in map(KeptMessage._make, segments[0].summary) if kept.direction == "s2c"])
    for number, kept in enumerate(ordered, cut - len(ordered)):
        yield from message_entries(start, "s2c", number, kept.body, kept.queue)
    for entry in before:
        if (received := _received(entry)) and any(fragment.number >= cut for fragment in received.fragments):
            yield _without_summarized(entry, cut)._replace(time=start)
    for segment in segments:
        yield from (_without_summarized(entry, cut) for entry in segment)


def _without_summarized(entry: Entry, cut: int) -> Entry:
    packet = _received(entry)
    if packet is None or all(fragment.number >= cut for fragment in packet.fragments):
        return entry
    fragments = [fragment for fragment in packet.fragments if fragment.number >= cut]
    return entry._replace(data=packet._replace(fragments=fragments).encode(packet.key()))


def _received(entry: Entry) -> Packet | None:
    return _packet(entry) if entry.kind is EntryKind.RECEIVED else None


def _packet(entry: Entry) -> Packet | None:
    try:
        return None if entry.kind is EntryKind.COMMENT else parse_packet(entry.data)
    except MalformedPacket:
        return None
