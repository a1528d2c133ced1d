"""The records of pcap and pcapng files.

dpkt's readers are not used: they give all of a pcapng's interfaces the first one's link type and clock, and do not
tell a whole last record from one that was cut short.
"""

import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

MAX_RECORD_SIZE = 16 << 20

Read = Callable[[int], bytes]
_NANOSECONDS = 10**9

# Byte order, and nanoseconds in one unit of a record's fraction of a second.
_PCAP_MAGICS = {
    b"\xd4\xc3\xb2\xa1": ("<", 1000),
    b"\xa1\xb2\xc3\xd4": (">", 1000),
    b"\x4d\x3c\xb2\xa1": ("<", 1),
    b"\xa1\xb2\x3c\x4d": (">", 1),
}
_PCAP_RECORD_HEADER_SIZE = 16
_SECTION_MAGIC = b"\x0a\x0d\x0d\x0a"
_SECTION_BYTE_ORDERS = {b"\x4d\x3c\x2b\x1a": "<", b"\x1a\x2b\x3c\x4d": ">"}
_INTERFACE_BLOCK, _SIMPLE_PACKET_BLOCK = 1, 3
# The obsolete and the enhanced packet block: interface, two halves of the time, captured and real length.
_PACKET_BLOCK_LAYOUTS = {2: "H2xIIII", 6: "IIIII"}
COMMENT_OPTION, _RESOLUTION_OPTION, _OFFSET_OPTION = 1, 9, 14


class NotACapture(Exception):
    """The file starts as neither pcap nor pcapng."""


class Damaged(Exception):
    """The file's structure is wrong from here on. A file that merely stops early raises EOFError."""


Record = tuple[int, int, bytes, tuple[str, ...], bool]
"""The time in nanoseconds, the link type, the frame, its comments, and whether only the start of the frame was kept."""


class _Interface(NamedTuple):
    link_type: int
    ticks_per_second: int
    offset_seconds: int


def read_records(magic: bytes, read: Read) -> Iterator[Record]:
    """Yields a file's records. `magic` is its first four bytes, and `read` reads the rest."""
    if magic in _PCAP_MAGICS:
        return _read_pcap(read, *_PCAP_MAGICS[magic])
    if magic == _SECTION_MAGIC:
        return _read_pcapng(read)
    raise NotACapture


def _read_exactly(read: Read, size: int) -> bytes:
    if not 0 <= size <= MAX_RECORD_SIZE:
        raise Damaged("a record has an impossible length")
    data = read(size)
    if len(data) < size:
        raise EOFError
    return data


def _read_pcap(read: Read, order: str, unit: int) -> Iterator[Record]:
    # The upper half of the word describes frame check sequences.
    link_type = struct.unpack(order + "16xI", _read_exactly(read, 20))[0] & 0xFFFF
    unpack = struct.Struct(order + "IIII").unpack
    while header := read(_PCAP_RECORD_HEADER_SIZE):
        if len(header) < _PCAP_RECORD_HEADER_SIZE:
            raise EOFError
        seconds, fraction, size, real_size = unpack(header)
        yield seconds * _NANOSECONDS + fraction * unit, link_type, _read_exactly(read, size), (), size < real_size


def _read_pcapng(read: Read) -> Iterator[Record]:
    interfaces: list[_Interface] = []
    nanoseconds = 0
    try:
        for order, kind, body in _read_blocks(read):
            if layout := _PACKET_BLOCK_LAYOUTS.get(kind):
                index, high, low, size, real_size = struct.unpack_from(order + layout, body)
                link_type, ticks_per_second, offset = interfaces[index]
                nanoseconds = (high << 32 | low) * _NANOSECONDS // ticks_per_second + offset * _NANOSECONDS
                comments = _read_comments(order, body, end) if (end := 20 + size + -size % 4) < len(body) else ()
                yield nanoseconds, link_type, body[20 : 20 + size], comments, size < real_size
            elif kind == _SIMPLE_PACKET_BLOCK:
                # It has no time of its own.
                yield nanoseconds, interfaces[0].link_type, body[4:], (), False
            elif kind == _INTERFACE_BLOCK:
                interfaces.append(_read_interface(order, body))
            elif kind == int.from_bytes(_SECTION_MAGIC):
                interfaces.clear()
    except struct.error:
        raise Damaged("a block is too short for its kind") from None
    except IndexError:
        raise Damaged("a packet names an interface that the file does not describe") from None


def _read_blocks(read: Read) -> Iterator[tuple[str, int, bytes]]:
    """Yields the byte order, kind and body of each pcapng block."""
    order = "<"
    start = _SECTION_MAGIC
    while start:
        start += _read_exactly(read, 12 - len(start))
        if start.startswith(_SECTION_MAGIC):
            if start[8:] not in _SECTION_BYTE_ORDERS:
                raise Damaged("a section does not state its byte order")
            order = _SECTION_BYTE_ORDERS[start[8:]]
        kind, size = struct.unpack_from(order + "II", start)
        rest = start[8:] + _read_exactly(read, size - 12)
        if rest[-4:] != start[4:8]:
            raise Damaged("a block's two lengths differ")
        yield order, kind, rest[:-4]
        start = read(12)


def _read_interface(order: str, body: bytes) -> _Interface:
    (link_type,) = struct.unpack_from(order + "H", body)
    ticks_per_second, offset_seconds = 10**6, 0
    for code, value in _read_options(order, body, 8):
        if code == _RESOLUTION_OPTION:
            (resolution,) = struct.unpack_from("B", value)
            ticks_per_second = (2 if resolution & 0x80 else 10) ** (resolution & 0x7F)
        elif code == _OFFSET_OPTION:
            (offset_seconds,) = struct.unpack_from(order + "q", value)
    return _Interface(link_type, ticks_per_second, offset_seconds)


def _read_comments(order: str, body: bytes, position: int) -> tuple[str, ...]:
    options = _read_options(order, body, position)
    return tuple(value.decode(errors="replace") for code, value in options if code == COMMENT_OPTION)


def _read_options(order: str, body: bytes, position: int) -> Iterator[tuple[int, bytes]]:
    while position + 4 <= len(body):
        code, size = struct.unpack_from(order + "HH", body, position)
        yield code, body[position + 4 : position + 4 + size]
        position += 4 + size + -size % 4
