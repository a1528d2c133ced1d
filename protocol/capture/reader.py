"""Reads the messages in a capture file, and explains in a sentence whatever is wrong with the file."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from protocol.capture.connections import CapturedMessage, ConnectionTracker, TooManyConnections
from protocol.capture.containers import Damaged
from protocol.capture.frames import IP_FINDERS, Comment, Datagram, UdpDatagram, find_udp
from protocol.capture.opening import CaptureError, read_file
from protocol.link.packet import HEADER, MalformedPacket, Packet, parse_packet

_Item = TypeVar("_Item")


def read_messages(
    path: str | os.PathLike[str],
    on_warning: Callable[[str], None] | None = None,
    on_comment: Callable[[float, str], None] | None = None,
) -> Iterator[CapturedMessage]:
    """Yields each message of a capture once, in order of completion. The first `next` may raise CaptureError.

    After the last message, `on_warning` gets a sentence for each way in which the capture was incomplete.
    `on_comment` gets the time and text of each packet comment, as it is met.
    """
    reader = _CaptureReader(Path(path))
    yield from reader.checked(reader.messages(on_comment))
    if on_warning is not None:
        for warning in (*reader.file_warnings(), *reader.message_warnings()):
            on_warning(warning)


def read_datagrams(path: Path, on_warning: Callable[[str], None]) -> Iterator[Datagram | Comment]:
    """Yields a capture's game packets and comments. It fails and warns about the file as `read_messages` does."""
    reader = _CaptureReader(path)
    yield from reader.checked(reader.datagrams())
    for warning in reader.file_warnings():
        on_warning(warning)


class _CaptureReader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._tracker = ConnectionTracker()
        self._records = self._game_packets = self._clipped_packets = 0
        self._unknown_link_types: set[int] = set()
        self._early_end: str | None = None

    def messages(self, on_comment: Callable[[float, str], None] | None) -> Iterator[CapturedMessage]:
        start = None
        for nanoseconds, link_type, frame, comments in read_file(self._path):
            if start is None:
                start = nanoseconds
            time = (nanoseconds - start) / 1e9
            if comments and on_comment:
                on_comment(time, "\n".join(comments))
            if found := self._find_game_packet(link_type, frame):
                udp, packet = found
                yield from self._tracker.add(packet, udp.source, udp.destination, self._records, time)

    def datagrams(self) -> Iterator[Datagram | Comment]:
        for nanoseconds, link_type, frame, comments in read_file(self._path):
            if comments:
                yield Comment(nanoseconds / 1e9, "\n".join(comments))
            if found := self._find_game_packet(link_type, frame):
                udp, _ = found
                yield Datagram(nanoseconds / 1e9, udp.source, udp.destination, udp.payload)

    def checked(self, items: Iterator[_Item]) -> Iterator[_Item]:
        """Yields what is read from the file, and turns its errors into a `CaptureError` or a warning."""
        try:
            yield from items
        except EOFError:
            self._early_end = f"is cut short after {_count(self._records, 'packet')}"
        except Damaged as cause:
            self._early_end = f"is damaged after {_count(self._records, 'packet')} ({cause})"
        except TooManyConnections as limit:
            self._early_end = f"{limit} after {_count(self._records, 'packet')}"
        if not self._game_packets:
            raise CaptureError(f"{self._path} {self._why_no_traffic()}.")

    def file_warnings(self) -> Iterator[str]:
        if self._early_end:
            yield f"{self._path} {self._early_end}; what comes before that was read."
        if self._unknown_link_types:
            yield f"{self._path} {self._describe_link_types()}; those were skipped."
        if self._clipped_packets:
            yield f"{self._path} {self._describe_clipping()}; those were skipped."

    def message_warnings(self) -> Iterator[str]:
        if unfinished := self._tracker.unfinished_messages:
            yield f"{self._path} lacks fragments of {_count(unfinished, 'message')}, which had to be left out."
        elif not self._tracker.connections_with_messages:
            yield f"{self._path} has game packets, but none of them carries a message."

    def _find_game_packet(self, link_type: int, frame: bytes) -> tuple[UdpDatagram, Packet] | None:
        """Counts a record, and returns its datagram and packet if it is the game's."""
        self._records += 1
        if link_type not in IP_FINDERS:
            self._unknown_link_types.add(link_type)
        elif (udp := find_udp(link_type, frame)) and (packet := self._game_packet(udp)):
            self._game_packets += 1
            return udp, packet
        return None

    def _game_packet(self, udp: UdpDatagram) -> Packet | None:
        """Parses a datagram if it has the shape of a game packet: a header with the right size, on whatever port."""
        if len(udp.payload) < HEADER.size:
            return None
        _, flags, _, _, _, size, _ = HEADER.unpack_from(udp.payload)
        if not flags or HEADER.size + size != udp.length:
            return None
        if len(udp.payload) < udp.length:
            self._clipped_packets += 1
            return None
        try:
            return parse_packet(udp.payload)
        except MalformedPacket:
            return None

    def _why_no_traffic(self) -> str:
        if self._clipped_packets:
            return f"{self._describe_clipping()}; capture again with a larger snapshot length"
        if self._unknown_link_types:
            return f"{self._describe_link_types()}, and no game traffic in any others"
        if self._early_end:
            return f"{self._early_end}, before any game traffic"
        return f"has no Asheron's Call traffic in its {_count(self._records, 'packet')}"

    def _describe_clipping(self) -> str:
        return f"keeps only the start of {_count(self._clipped_packets, 'game packet')}"

    def _describe_link_types(self) -> str:
        return f"has frames of an unsupported link type ({', '.join(map(str, sorted(self._unknown_link_types)))})"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
