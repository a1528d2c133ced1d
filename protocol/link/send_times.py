"""When the other side first sent a packet, by our clock."""

from protocol.link.packet import Flag, Packet

STAMP_UNIT = 1.0
"""In seconds: how far out the time of a resent packet can be."""


class SendTimes:
    """ACE stamps each packet with its clock's whole seconds, and leaves the stamp as it is when it resends."""

    def __init__(self) -> None:
        self._reference: tuple[int, float] | None = None
        """The stamp and the arrival of the latest packet that came at the first try."""

    def estimate(self, packet: Packet, arrival: float) -> float:
        """Less the time in transit. For a packet that was resent it is good to a second."""
        if not packet.flags & Flag.RETRANSMISSION:
            self._reference = packet.time, arrival
        if self._reference is None:
            return arrival
        stamp, known = self._reference
        seconds_after = ((packet.time - stamp + 0x8000) & 0xFFFF) - 0x8000
        return min(known + seconds_after, arrival)
