"""The latest datagrams, in a few stretches of which the oldest is dropped whole."""

import struct
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from app.capture.recording.summary import Kept, Summary, retell
from protocol.capture.writer import Entry, Way
from protocol.link import ClientLink
from protocol.link.fragments import split_message
from protocol.link.packet import Flag, MalformedPacket, Packet, make_packet, parse_packet
from protocol.link.server import SERVER_ID

STRETCHES = 6
SUMMARY_COMMENT = "The recorder had wrapped: the messages at this instant sum up what came before"

_HEAD = struct.Struct("<dBH")
_HANDSHAKE = Flag.LOGIN_REQUEST | Flag.CONNECT_REQUEST | Flag.CONNECT_RESPONSE


@dataclass(slots=True)
class _Stretch:
    summary: list[Kept]
    """Of all that had been delivered when it began."""
    first_undelivered: int
    data: bytearray = field(default_factory=bytearray)

    def __iter__(self) -> Iterator[Entry]:
        position = 0
        while position < len(self.data):
            time, way, size = _HEAD.unpack_from(self.data, position)
            position += _HEAD.size + size
            yield Entry(time, Way(way), bytes(self.data[position - size : position]))


class Ring:
    def __init__(self, capacity: int, summary: Summary, link: ClientLink) -> None:
        self._stretch_size = capacity // STRETCHES
        self._summary, self._link = summary, link
        self._stretches = deque([_Stretch([], 0)], maxlen=STRETCHES)
        self._handshake: list[Entry] | None = None
        """Set aside when the stretch that holds it is dropped."""

    @property
    def _is_stretch_over(self) -> bool:
        """It runs on while a lost packet is awaited, or the messages behind that one could be dropped undelivered."""
        return len(self._stretches[-1].data) >= self._stretch_size * (STRETCHES if self._link.is_holding_back else 1)

    def add(self, entry: Entry) -> None:
        # Only as a datagram arrives is it certain that all that the link has delivered has been summed up.
        if entry.way is Way.RECEIVED and self._is_stretch_over:
            if len(self._stretches) == STRETCHES and self._handshake is None:
                self._handshake = [each for each in self._stretches[0] if _flags_of(each) & _HANDSHAKE]
            self._stretches.append(_Stretch(self._summary.kept(), self._link.next_expected))
        self._stretches[-1].data.extend(_HEAD.pack(entry.time, entry.way, len(entry.data)) + entry.data)

    def entries(self) -> Iterable[Entry]:
        """As things stand now. They can be gone through later, on any thread."""
        *closed, last = self._stretches
        stretches = [*closed, replace(last, data=last.data.copy())]
        if self._handshake is None:
            return (entry for stretch in stretches for entry in stretch)
        return _after_wrapping(self._handshake, stretches[0], stretches[1:])


def _after_wrapping(handshake: list[Entry], before: _Stretch, stretches: list[_Stretch]) -> Iterator[Entry]:
    """The summary stands in for each message delivered by then, and the packets give each of the others."""
    start, cut = next(iter(stretches[0])).time, stretches[0].first_undelivered
    yield from (entry._replace(time=start) for entry in handshake)
    yield Entry(start, Way.COMMENT, SUMMARY_COMMENT.encode())
    told = retell(stretches[0].summary)
    for number, kept in enumerate(told, cut - len(told)):
        for fragment in split_message(number, kept.body, kept.queue):
            packet = make_packet(fragments=[fragment])._replace(sequence=1, id=SERVER_ID, iteration=1)
            yield Entry(start, Way.RECEIVED, packet.encode())
    for entry in before:
        if (received := _received(entry)) and any(fragment.number >= cut for fragment in received.fragments):
            yield _without_summed_up(entry, cut)._replace(time=start)
    for stretch in stretches:
        yield from (_without_summed_up(entry, cut) for entry in stretch)


def _without_summed_up(entry: Entry, cut: int) -> Entry:
    packet = _received(entry)
    if packet is None or all(fragment.number >= cut for fragment in packet.fragments):
        return entry
    fragments = [fragment for fragment in packet.fragments if fragment.number >= cut]
    return entry._replace(data=packet._replace(fragments=fragments).encode(packet.key()))


def _received(entry: Entry) -> Packet | None:
    return _packet(entry) if entry.way is Way.RECEIVED else None


def _flags_of(entry: Entry) -> int:
    return packet.flags if (packet := _packet(entry)) else 0


def _packet(entry: Entry) -> Packet | None:
    try:
        return None if entry.way is Way.COMMENT else parse_packet(entry.data)
    except MalformedPacket:
        return None
