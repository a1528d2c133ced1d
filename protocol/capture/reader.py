"""Reads the messages in a capture file, and explains in a sentence whatever is wrong with the file."""

import os
import struct
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import TypeVar

from protocol.capture.connections import TooManyConnections
from protocol.capture.containers import Damaged
from protocol.capture.frames import IP_FINDERS, Address, Comment, Datagram, UdpDatagram, find_udp, tunnel_name
from protocol.capture.opening import CaptureError, is_stream, read_file
from protocol.capture.reassembly import CapturedMessage, MessageAssembler, MessageBatch
from protocol.link.packet import HEADER, MalformedPacket, Packet, parse_packet
from protocol.wording import counted

_LONGEST_HEADERS = 100
"""Bytes of a frame that are sure to include the game's header."""
_CLIPPING_ADVICE = "capture again with a larger snapshot length"
_HEADER_SIZE, _read_flags_and_size = HEADER.size, struct.Struct("<4xI8xH").unpack_from
_READ_AHEAD = 100
"""Packets that each step of reading works through before the next does, which is a quarter quicker than one by one."""
_Item = TypeVar("_Item")
_CapturedPacket = tuple[Packet, Address, Address, int, float]
"""A packet, its source and destination, its record's number and its time."""


class CaptureWarning(UserWarning):
    """A capture is incomplete. The text is one sentence that names the file and what it lacks."""


def read_messages(
    path: str | os.PathLike[str],
    on_warning: Callable[[str], None] | None = None,
    on_comment: Callable[[float, str], None] | None = None,
) -> Iterator[CapturedMessage]:
    """Yields each message of a capture once, in order of completion. The first `next` may raise CaptureError.

    After the last message, `on_warning` gets a sentence for each way in which the capture was incomplete.
    Without it, each is a `CaptureWarning`.
    `on_comment` gets the time and text of each packet comment, as it is met.
    """
    return CaptureReader(Path(path)).messages(on_warning, on_comment)


def read_datagrams(path: Path, on_warning: Callable[[str], None]) -> Iterator[Datagram | Comment]:
    """Yields a capture's game packets and comments, timed from 1970. It fails and warns as `read_messages` does."""
    reader = CaptureReader(path)
    yield from reader.checked(reader.datagrams())
    for warning in reader.file_warnings():
        on_warning(warning)


class CaptureReader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._assembler = MessageAssembler()
        self._records = self._game_packets = self._clipped_packets = 0
        self._snapshot_length: int | None = None
        """The size of a frame that was clipped before anything could show whether it was the game's."""
        self._unknown_link_types: set[int] = set()
        self._tunnels: set[str] = set()
        self._early_end: str | None = None

    def messages(
        self, on_warning: Callable[[str], None] | None, on_comment: Callable[[float, str], None] | None
    ) -> Iterator[CapturedMessage]:
        for batch in self.batches(on_comment):
            yield from batch.messages()
        for warning in self.warnings():
            if on_warning is None:
                warnings.warn(warning, CaptureWarning, stacklevel=2)
            else:
                on_warning(warning)

    def batches(self, on_comment: Callable[[float, str], None] | None) -> Iterator[MessageBatch]:
        """Yields the messages packet by packet. Afterwards, `warnings` says what the capture lacked."""
        return self.checked(self._batches(on_comment))

    def warnings(self) -> list[str]:
        return [*self.file_warnings(), *self._message_warnings()]

    def last_packet_times(self) -> dict[int, float]:
        """Returns, by connection, the time of the last packet read. It may have carried no message."""
        return self._assembler.tracker.last_packet_times()

    def server_of(self, connection: int) -> Address | None:
        return self._assembler.tracker.server_of(connection)

    def _batches(self, on_comment: Callable[[float, str], None] | None) -> Iterator[MessageBatch]:
        ahead = 1 if is_stream(self._path) else _READ_AHEAD
        for item in _read_ahead(self._assembled(_read_ahead(self._packets(), ahead)), ahead):
            if not isinstance(item, Comment):
                yield item
            elif on_comment:
                on_comment(*item)

    def _packets(self) -> Iterator[_CapturedPacket | Comment]:
        """Yields the game's packets and the comments, with their times counted from the first record."""
        start = None
        for nanoseconds, link_type, frame, comments, is_clipped in read_file(self._path):
            if start is None:
                start = nanoseconds
            time = (nanoseconds - start) / 1e9
            if comments:
                yield Comment(time, "\n".join(comments))
            if found := self._find_game_packet(link_type, frame, is_clipped):
                (source, destination, _, _), packet = found
                yield packet, source, destination, self._records, time

    def _assembled(self, packets: Iterator[_CapturedPacket | Comment]) -> Iterator[MessageBatch | Comment]:
        add = self._assembler.add
        for item in packets:
            if isinstance(item, Comment):
                yield item
                continue
            try:
                if batch := add(*item):
                    yield batch
            except TooManyConnections as limit:
                self._early_end = f"{limit} after {counted(item[3], 'packet')}"
                return

    def datagrams(self) -> Iterator[Datagram | Comment]:
        for nanoseconds, link_type, frame, comments, is_clipped in read_file(self._path):
            if comments:
                yield Comment(nanoseconds / 1e9, "\n".join(comments))
            if found := self._find_game_packet(link_type, frame, is_clipped):
                (source, destination, payload, _), _ = found
                yield Datagram(nanoseconds / 1e9, source, destination, payload)

    def checked(self, items: Iterator[_Item]) -> Iterator[_Item]:
        """Yields what is read from the file, and turns its errors into a `CaptureError` or a warning."""
        try:
            yield from items
        except EOFError:
            self._early_end = f"is cut short after {counted(self._records, 'packet')}"
        except Damaged as cause:
            self._early_end = f"is damaged after {counted(self._records, 'packet')} ({cause})"
        if not self._game_packets:
            raise CaptureError(f"{self._path} {self._why_no_traffic()}.")

    def file_warnings(self) -> Iterator[str]:
        if self._early_end:
            yield f"{self._path} {self._early_end}; what comes before that was read."
        if self._unknown_link_types:
            yield f"{self._path} {self._describe_link_types()}; those were skipped."
        if self._clipped_packets:
            yield f"{self._path} {self._describe_clipping()}; those were skipped. {_CLIPPING_ADVICE.capitalize()}."

    def _message_warnings(self) -> Iterator[str]:
        if (gaps := self._assembler.tracker.gaps()) and not self._clipped_packets:
            missing = counted(sum(gap.stop - gap.start for gap in gaps), "packet")
            first = min(gap.record for gap in gaps)
            yield f"{self._path} has {missing} missing from the middle; the first gap is before packet {first:,}."
        for direction in sorted(set(self._assembler.tracker.absent_directions())):
            side = "client" if direction == "c2s" else "server"
            yield (
                f"{self._path} has a connection with nothing from the {side}. The game uses two ports, such as 9000"
                " and 9001: capture both, in both directions."
            )
        if corrupted := self._assembler.corrupted_packets:
            yield (
                f"{self._path} has {counted(corrupted, 'packet')} that came again with other contents, first at"
                f" packet {self._assembler.first_corrupted:,}. One copy was corrupted on the way, and its messages"
                " may be false."
            )
        if unfinished := self._assembler.unfinished_messages:
            yield f"{self._path} lacks fragments of {counted(unfinished, 'message')}, which had to be left out."
        elif not self._assembler.connections_with_messages:
            yield f"{self._path} has game packets, but none of them carries a message."

    def _find_game_packet(self, link_type: int, frame: bytes, is_clipped: bool) -> tuple[UdpDatagram, Packet] | None:
        """Counts a record, and returns its datagram and packet if it is the game's."""
        self._records += 1
        if link_type not in IP_FINDERS:
            self._unknown_link_types.add(link_type)
        elif (udp := find_udp(link_type, frame)) and (packet := self._game_packet(udp)):
            self._game_packets += 1
            return udp, packet
        elif tunnel := tunnel_name(link_type, frame):
            self._tunnels.add(tunnel)
        elif is_clipped and len(frame) < _LONGEST_HEADERS:
            self._snapshot_length = len(frame)
        return None

    def _game_packet(self, udp: UdpDatagram) -> Packet | None:
        """Parses a datagram if it has the shape of a game packet: a header with the right size, on whatever port."""
        _, _, payload, length = udp
        if len(payload) < _HEADER_SIZE:
            return None
        flags, size = _read_flags_and_size(payload)
        if not flags or _HEADER_SIZE + size != length:
            return None
        if len(payload) < length:
            self._clipped_packets += 1
            return None
        try:
            return parse_packet(payload)
        except MalformedPacket:
            return None

    def _why_no_traffic(self) -> str:
        if self._clipped_packets:
            return f"{self._describe_clipping()}; {_CLIPPING_ADVICE}"
        if self._snapshot_length is not None:
            return f"keeps only the first {counted(self._snapshot_length, 'byte')} of its packets; {_CLIPPING_ADVICE}"
        if self._unknown_link_types:
            return f"{self._describe_link_types()}, and no game traffic in any others"
        if self._early_end:
            return f"{self._early_end}, before any game traffic"
        unread = f"; those inside {' or '.join(sorted(self._tunnels))} cannot be read" if self._tunnels else ""
        return f"has no Asheron's Call traffic in its {counted(self._records, 'packet')}{unread}"

    def _describe_clipping(self) -> str:
        return f"keeps only the start of {counted(self._clipped_packets, 'game packet')}"

    def _describe_link_types(self) -> str:
        return f"has frames of an unsupported link type ({', '.join(map(str, sorted(self._unknown_link_types)))})"


def _read_ahead(items: Iterator[_Item], count: int) -> Iterator[_Item]:
    """Yields the items, and takes `count` at a time. Those taken before an error are yielded before it is raised."""
    while True:
        taken: list[_Item] = []
        try:
            taken.extend(islice(items, count))
        finally:
            yield from taken
        if len(taken) < count:
            return
