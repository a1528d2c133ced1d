"""Writes pcapng. The client never sees the Ethernet, IP and UDP headers, so they are made up, as aclog's are."""

import struct
from enum import IntEnum
from ipaddress import IPv4Address
from typing import NamedTuple

from protocol.capture.containers import COMMENT_OPTION

FORMAT_VERSION = 1
MAX_COMMENT_LENGTH = 1_000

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


def file_header() -> bytes:
    application = _option(_APPLICATION_OPTION, f"acdream, recording format {FORMAT_VERSION}".encode())
    section = _block(_SECTION, struct.pack("<IHHq", 0x1A2B3C4D, 1, 0, -1) + application)
    return section + _block(_INTERFACE, struct.pack("<HHI", _ETHERNET_LINK, 0, 0))


def packet_block(entry: Entry, host: IPv4Address, port: int) -> bytes:
    options = b""
    if entry.kind is EntryKind.COMMENT:
        frame, options = _frame(_CLIENT, _DISCARD, b""), _option(COMMENT_OPTION, entry.data)
    elif entry.kind is EntryKind.RECEIVED:
        frame = _frame((host.packed, port), _CLIENT, entry.data)
    else:
        frame = _frame(_CLIENT, (host.packed, port + entry.kind), entry.data)
    high, low = divmod(round(entry.time * 1e6), 1 << 32)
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
