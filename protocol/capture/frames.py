"""Finds the UDP datagram in a captured frame. Decoding every layer with dpkt would cost more than all else here."""

import struct
from collections.abc import Callable
from typing import NamedTuple

_IP_ETHERTYPES = (b"\x08\x00", b"\x86\xdd")
_VLAN_ETHERTYPES = (b"\x81\x00", b"\x88\xa8", b"\x91\x00")
_PPPOE_ETHERTYPE = b"\x88\x64"
_PPP_IP_PROTOCOLS = (b"\x00\x21", b"\x00\x57")
_UDP = 17
_TUNNEL_ETHERTYPES = {b"\x88\x47": "MPLS", b"\x88\xe5": "MACsec"}
_TUNNEL_PROTOCOLS = {4: "IP in IP", 41: "IP in IP", 47: "GRE", 50: "IPsec"}
_IPV4_HEADER = struct.Struct(">B5xHxB2x4s4s")
_IPV6_HEADER = struct.Struct(">6xBx16s16s")
_UDP_HEADER = struct.Struct(">HHH2x")
_UDP_HEADER_SIZE = _UDP_HEADER.size

Address = tuple[bytes, int]


UdpDatagram = tuple[Address, Address, bytes, int]
"""The source, the destination, the captured payload, and its length as sent, which is more if the frame was clipped."""


class Datagram(NamedTuple):
    time: float
    """Seconds since 1970."""
    source: Address
    destination: Address
    payload: bytes


class Comment(NamedTuple):
    time: float
    text: str


def _typed_header(type_at: int, size: int) -> Callable[[bytes], int | None]:
    """Makes a function that finds the IP header after a link header with an EtherType, and any VLAN or PPPoE."""

    def find_ip(frame: bytes) -> int | None:
        ethertype, start = frame[type_at : type_at + 2], size
        if ethertype in _IP_ETHERTYPES:  # The usual case, made quick.
            return start
        while ethertype in _VLAN_ETHERTYPES:
            ethertype, start = frame[start + 2 : start + 4], start + 4
        if ethertype == _PPPOE_ETHERTYPE:
            return start + 8 if frame[start + 6 : start + 8] in _PPP_IP_PROTOCOLS else None
        return start if ethertype in _IP_ETHERTYPES else None

    return find_ip


# By link type: where the IP header starts. Loopback's address family differs by system, so the IP version decides.
IP_FINDERS: dict[int, Callable[[bytes], int | None]] = {
    1: _typed_header(12, 14),  # Ethernet
    113: _typed_header(14, 16),  # Linux cooked
    276: _typed_header(0, 20),  # Linux cooked, version 2
    **dict.fromkeys((0, 108), lambda frame: 4),  # loopback
    **dict.fromkeys((12, 14, 101, 228, 229), lambda frame: 0),  # raw IP
}


def tunnel_name(link_type: int, frame: bytes) -> str | None:
    """Names the tunnel that a frame is in, if it is a common one. `find_udp` does not look inside those."""
    start = IP_FINDERS[link_type](frame)
    if start is None:
        return _TUNNEL_ETHERTYPES.get(frame[12:14])
    header = frame[start : start + 10]
    return _TUNNEL_PROTOCOLS.get(header[9 if header[0] >> 4 == 4 else 6]) if len(header) == 10 else None


def find_udp(link_type: int, frame: bytes) -> UdpDatagram | None:
    """The UDP datagram in a frame, or None. The IP length is ignored: aclog and offloading network cards leave it 0."""
    start = IP_FINDERS[link_type](frame)
    if start is None or start >= len(frame):
        return None
    version = frame[start] >> 4
    try:
        if version == 4:
            first_byte, fragmentation, protocol, source, destination = _IPV4_HEADER.unpack_from(frame, start)
            if fragmentation & 0x1FFF:
                return None
            start += 4 * (first_byte & 0xF)
        elif version == 6:
            protocol, source, destination = _IPV6_HEADER.unpack_from(frame, start)
            start += _IPV6_HEADER.size
        else:
            return None
        source_port, destination_port, length = _UDP_HEADER.unpack_from(frame, start)
    except struct.error:
        return None
    if protocol != _UDP:
        return None
    payload = frame[start + _UDP_HEADER_SIZE : start + length]
    return (source, source_port), (destination, destination_port), payload, length - _UDP_HEADER_SIZE
