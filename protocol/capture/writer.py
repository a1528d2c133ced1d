"""Writes pcapng. The client never sees the Ethernet, IP and UDP headers, so they are made up, as aclog's are."""

import struct
from collections.abc import Iterable
from enum import IntEnum
from ipaddress import IPv4Address
from typing import NamedTuple

from protocol.capture.containers import COMMENT_OPTION
from protocol.capture.frames import Comment, Datagram

FORMAT_VERSION = 1
MAX_COMMENT_LENGTH = 16_000
"""In characters: a pcapng option holds 65,535 bytes."""

_CLIENT = IPv4Address("127.0.0.1").packed, 12345
_DISCARD = _CLIENT[0], 9
_ETHERNET_LINK = 1
_ETHERNET = bytes(12) + b"\x08\x00"
_SECTION, _INTERFACE, _PACKET = 0x0A0D0D0A, 1, 6
_APPLICATION_OPTION = 4


class EntryKind(IntEnum):
    SENT = 0
    SENT_TO_SECOND_PORT = 1
    RECEIVED = 2
    COMMENT = 3
    """The data is text. It is attached to an empty datagram of its own, so that it has its own timestamp."""


class Entry(NamedTuple):
    time: float
    """Seconds since 1970."""
    kind: EntryKind
    data: bytes

    def addressed(self, host: IPv4Address, port: int) -> Datagram | Comment:
        """Returns the entry as it is written, given the server's address."""
        if self.kind is EntryKind.COMMENT:
            return Comment(self.time, self.data.decode())
        if self.kind is EntryKind.RECEIVED:
            return Datagram(self.time, (host.packed, port), _CLIENT, self.data)
        return Datagram(self.time, _CLIENT, (host.packed, port + self.kind), self.data)


def file_bytes(items: Iterable[Datagram | Comment]) -> bytes:
    return b"".join([file_header(), *map(item_block, items)])


def file_header() -> bytes:
    application = _option(_APPLICATION_OPTION, f"acdream, recording format {FORMAT_VERSION}".encode())
    section = _block(_SECTION, struct.pack("<IHHq", 0x1A2B3C4D, 1, 0, -1) + application)
    return section + _block(_INTERFACE, struct.pack("<HHI", _ETHERNET_LINK, 0, 0))


def packet_block(entry: Entry, host: IPv4Address, port: int) -> bytes:
    return item_block(entry.addressed(host, port))


def item_block(item: Datagram | Comment) -> bytes:
    if isinstance(item, Comment):
        text = item.text[:MAX_COMMENT_LENGTH].encode(errors="replace")
        frame, options = _frame(_CLIENT, _DISCARD, b""), _option(COMMENT_OPTION, text)
    else:
        frame, options = _frame(item.source, item.destination, item.payload), b""
    high, low = divmod(round(item.time * 1e6) % (1 << 64), 1 << 32)
    return _block(_PACKET, struct.pack("<5I", 0, high, low, len(frame), len(frame)) + _padded(frame) + options)


def _frame(source: tuple[bytes, int], destination: tuple[bytes, int], payload: bytes) -> bytes:
    start, addresses = struct.pack(">HHHHBB", 0x4500, 28 + len(payload), 0, 0, 64, 17), source[0] + destination[0]
    checksum = -sum(struct.unpack(">9H", start + addresses)) % 0xFFFF
    udp = struct.pack(">4H", source[1], destination[1], 8 + len(payload), 0)
    return b"".join((_ETHERNET, start, checksum.to_bytes(2), addresses, udp, payload))


def _option(code: int, value: bytes) -> bytes:
    """Encodes a pcapng option list that holds one option."""
    return struct.pack("<HH", code, len(value)) + _padded(value) + bytes(4)


def _block(kind: int, body: bytes) -> bytes:
    size = struct.pack("<I", len(body) + 12)
    return struct.pack("<I", kind) + size + body + size


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)
