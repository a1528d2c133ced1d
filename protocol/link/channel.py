"""The packet stream after the handshake, for either role: sequence numbers, checksum keys and the resend buffer."""

import struct
from typing import NamedTuple

from protocol.link.fragments import Inbox
from protocol.link.isaac import KeyWindow, key_stream
from protocol.link.packet import CLEAR, FIRST_SEQUENCE, Flag, Packet
from protocol.tuples import new_tuple

ECHO_REQUEST = struct.Struct("<f")
ECHO_RESPONSE = struct.Struct("<ff")
_KEYED = Flag.KEYED.value


class _SentPacket(NamedTuple):
    packet: Packet
    key: int
    sent_at: float


class Channel:
    def __init__(self, *, own_id: int, own_seed: int, peer_seed: int, key_reach: int, first_message: int) -> None:
        self.inbox = Inbox(first_message)
        self.last_sequence = 0
        self._own_id = own_id
        self._own_keys = key_stream(own_seed)
        self._peer_keys = KeyWindow(peer_seed, key_reach)
        self._sent_packets: dict[int, _SentPacket] = {}

    @property
    def next_sequence(self) -> int:
        return max(self.last_sequence + 1, FIRST_SEQUENCE)

    def verify(self, packet: Packet) -> bool:
        """Checks the peer's checksum. Each key is valid once, so a second copy of a keyed packet fails."""
        key = packet.key()
        return self._peer_keys.accept(key) if packet.flags & _KEYED else key == CLEAR

    def encode_unsequenced(self, packet: Packet, sequence: int, time: int) -> bytes:
        """Encodes a packet that uses up no sequence number and is not kept for resending."""
        return self._with_header(packet, sequence, time).encode(self._take_key(packet))

    def encode_sequenced(self, packet: Packet, time: int, now: float) -> bytes:
        """Encodes a packet under the next sequence number, and keeps it for resending."""
        self.last_sequence = sequence = self.next_sequence
        packet, key = self._with_header(packet, sequence, time), self._take_key(packet)
        self._sent_packets[sequence] = new_tuple(_SentPacket, (packet, key, now))
        return packet.encode(key)

    def encode_retransmission(self, sequence: int) -> bytes | None:
        """Encodes a sent packet again under its original key. Returns None if it is no longer kept."""
        if sequence not in self._sent_packets:
            return None
        packet, key, _ = self._sent_packets[sequence]
        # A stale time in an EchoRequest would count against us in the server's check of our clock.
        headers = dict(packet.headers)
        headers.pop(Flag.ECHO_REQUEST, None)
        flags = (packet.flags | Flag.RETRANSMISSION) & ~Flag.ECHO_REQUEST
        return packet._replace(flags=flags, headers=headers).encode(key)

    def discard_sent(self, *, below: int = 0, sent_before: float = float("-inf")) -> None:
        while self._sent_packets:
            sequence, oldest = next(iter(self._sent_packets.items()))
            if sequence >= below and oldest.sent_at >= sent_before:
                break
            del self._sent_packets[sequence]

    def _with_header(self, packet: Packet, sequence: int, time: int) -> Packet:
        return new_tuple(Packet, (*packet[:3], sequence, self._own_id, time & 0xFFFF, 1, 0))

    def _take_key(self, packet: Packet) -> int:
        return next(self._own_keys) if packet.flags & _KEYED else CLEAR
