"""Reads the messages in a capture file, and explains in a sentence whatever is wrong with the file."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, TypeVar

from protocol.capture.connections import CapturedMessage, ConnectionTracker, TooManyConnections
from protocol.capture.containers import MAX_RECORD_SIZE, Damaged, NotACapture, Read, Record, read_records
from protocol.capture.frames import IP_FINDERS, Comment, Datagram, UdpDatagram, find_udp
from protocol.link.packet import HEADER, MalformedPacket, Packet, parse_packet

MAX_GZIP_RATIO = 200
"""How many times its size a gzip file may unpack to, plus one record's size. Game traffic stays under 10."""

_GZIP_MAGIC = b"\x1f\x8b"
_ARCHIVE_MAGICS = {b"PK\x03\x04": "zip", b"7z\xbc\xaf": "7z", b"Rar!": "rar", b"\xfd7zX": "xz"}
_Item = TypeVar("_Item")


class CaptureError(Exception):
    """No game traffic can be read from the file. The text is one sentence that names the file and the cause."""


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


def is_capture(path: Path) -> bool:
    """Whether a file starts as a pcap or pcapng does, gzipped or not. Raises `OSError` if it cannot be read."""
    with path.open("rb") as file:
        try:
            read = _unpacking_reader(file)
            read_records(read(4), read)
        except (NotACapture, EOFError, gzip.BadGzipFile, zlib.error):
            return False
    return True


class _CaptureReader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._tracker = ConnectionTracker()
        self._records = self._game_packets = self._clipped_packets = 0
        self._unknown_link_types: set[int] = set()
        self._early_end: str | None = None

    def messages(self, on_comment: Callable[[float, str], None] | None) -> Iterator[CapturedMessage]:
        start = None
        for nanoseconds, link_type, frame, comments in self._read_file():
            if start is None:
                start = nanoseconds
            time = (nanoseconds - start) / 1e9
            if comments and on_comment:
                on_comment(time, "\n".join(comments))
            if found := self._find_game_packet(link_type, frame):
                udp, packet = found
                yield from self._tracker.add(packet, udp.source, udp.destination, self._records, time)

    def datagrams(self) -> Iterator[Datagram | Comment]:
        for nanoseconds, link_type, frame, comments in self._read_file():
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
        except (Damaged, gzip.BadGzipFile, zlib.error) as error:
            cause = error if isinstance(error, Damaged) else "its compression is broken"
            self._early_end = f"is damaged after {_count(self._records, 'packet')} ({cause})"
        except TooManyConnections as limit:
            self._early_end = f"{limit} after {_count(self._records, 'packet')}"
        except FileNotFoundError:
            raise CaptureError(f"{self._path} does not exist.") from None
        except OSError as error:
            raise CaptureError(f"{self._path} cannot be read: {error.strerror or error}.") from None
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

    def _read_file(self) -> Iterator[Record]:
        if self._path.is_dir():
            raise CaptureError(f"{self._path} is a folder, not a capture file.")
        with self._path.open("rb") as file:
            read = _unpacking_reader(file)
            magic = read(4)
            try:
                yield from read_records(magic, read)
            except NotACapture:
                raise CaptureError(f"{self._path} {_why_not_a_capture(magic)}.") from None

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


def _unpacking_reader(file: BufferedReader) -> Read:
    """Returns the function that reads the file, unpacking it if it is gzipped."""
    if not file.peek(2).startswith(_GZIP_MAGIC):
        return file.read
    packed = _CountingReader(file)
    unpack, unpacked = gzip.GzipFile(fileobj=packed, mode="rb").read, 0

    def read(size: int) -> bytes:
        nonlocal unpacked
        if unpacked > MAX_RECORD_SIZE + MAX_GZIP_RATIO * packed.count:
            raise Damaged(f"it unpacks to over {MAX_GZIP_RATIO} times its size; if that is right, unpack it first")
        unpacked += size
        return unpack(size)

    return read


class _CountingReader:
    """Wraps a file and counts the bytes read, since a pipe has no `tell`."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.seek = file.seek
        self.count = 0

    def read(self, size: int, /) -> bytes:
        data = self._file.read(size)
        self.count += len(data)
        return data


def _why_not_a_capture(magic: bytes) -> str:
    if not magic:
        return "is empty"
    if magic in _ARCHIVE_MAGICS:
        return f"is not a capture but an archive ({_ARCHIVE_MAGICS[magic]}); unpack it first"
    return "is not a pcap or pcapng capture"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
