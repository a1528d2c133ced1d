"""The values that a link hands to its owner."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple


class Datagram(NamedTuple):
    data: bytes
    port_offset: int
    """Which of the server's ports it goes to or comes from: 0 for port P, 1 for port P+1."""

    def __repr__(self) -> str:
        # A LoginRequest holds the password.
        return f"Datagram(<{len(self.data)} bytes>, port_offset={self.port_offset})"


class CloseReason(Enum):
    UNREACHABLE = "nothing answered the login request"
    HANDSHAKE_STALLED = "the server answered the login request, but its second port never did"
    REFUSED = "the server refused the login"
    TIMED_OUT = "the other side fell silent"
    PEER_LEFT = "the other side disconnected"
    CLOSED_HERE = "this side closed the connection"
    OVERFLOW = "too much data was waiting to be sent or put in order"
    # Only a server closes for these.
    LOGIN_REPEATED = "the client repeated its login request during the handshake"
    SEQUENCE_JUMP = "the client's packet numbers ran too far ahead"
    CLOCK_DRIFT = "the client's clock ran at the wrong speed"


@dataclass(frozen=True, slots=True)
class Connected:
    """The handshake is complete."""


@dataclass(slots=True)  # A frozen one takes three times as long to make.
class Delivered:
    """One whole message. Each comes once, in the sender's order."""

    body: bytes
    queue: int
    sent_at: float = field(default=0.0, compare=False)
    """When it would have arrived if no packet had been lost."""


@dataclass(frozen=True, slots=True)
class Closed:
    """The last event of every link."""

    reason: CloseReason


LinkEvent = Connected | Delivered | Closed


@dataclass(frozen=True, slots=True)
class LinkStats:
    round_trip: float | None = None
    """The round-trip time in seconds, measured by echoes. None before the first echo, and always on a server."""
    sent: int = 0
    """Packets sent, including resent ones."""
    received: int = 0
    """Datagrams received, including rejected ones."""
    resent: int = 0
    resends_asked: int = 0
    """Packets that this side asked the other to send again."""
    rejected: int = 0
    """Datagrams that were malformed or failed their checksum."""
